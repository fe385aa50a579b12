# What libtokload_jni looks up by name. R8 finds this file in the jar.
-keep class tokload.Native { native <methods>; }
-keep class tokload.TokloadException { <init>(int, byte[]); }
# Class.getEnumConstants calls this by reflection.
-keepclassmembers enum tokload.Settings$* { public static **[] values(); }
