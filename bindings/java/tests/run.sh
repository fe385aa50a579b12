#!/bin/bash
# Runs the Java tests and the snippets of docs/java.md, with the JVM's checks of JNI calls on.
# On Debian it needs junit4, libandroid-json-org-java and proguard-cli.
#
#   bindings/java/tests/run.sh BUILD      after building with -DTOKLOAD_BUILD_JAVA=ON, and the command
set -euo pipefail
built=$(cd "$1/java" && pwd)
cd "$(dirname "$0")/../../.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# What -Xcheck:jni finds is mostly a warning, after which the program goes on.
checked_java() {
  java -Xcheck:jni -Djava.library.path="$built" "$@" 2>&1 | tee "$work/output"
  if grep -qiE 'warning.*(JNI|native method)' "$work/output"; then exit 1; fi
}

libraries=$built/tokload.jar:/usr/share/java/junit4.jar:/usr/share/java/json-android.jar
javac -Xlint:all,-path -Werror -cp "$libraries" -d "$work/tests" bindings/java/tests/tokload/*.java
checked_java -cp "$libraries:$work/tests" org.junit.runner.JUnitCore \
  tokload.{Encode,Generate,Lifetime,Load}Test

# The snippets, one after the other, in a folder that has the models that they name.
# shellcheck disable=SC2016 # The backquotes are Markdown's.
sed -n '/^```java$/,/^```$/{/^```/!p}' docs/java.md >"$work/blocks"
sed "/The snippets go here/r $work/blocks" bindings/java/tests/Snippets.java.in >"$work/Snippets.java"
cd "$work"
ln -s "$root/examples/tokenizer" Qwen3-8B
ln -s "$root/tests/fixtures/pipelines/bert" bert-base-uncased
"$built/../bin/tokload" convert Qwen3-8B --to compiled -o model.tokload
javac --release 8 -Xlint:all,-options -Werror -cp "$built/tokload.jar" -d app Snippets.java

# They run shrunk and renamed, as an app is, with only the jar's own rules to keep what C++ needs.
# This ProGuard cannot read the JDK, and so cannot write the stack maps that Java 7 and later need.
jar xf "$built/tokload.jar" META-INF/proguard/tokload.pro
proguard -injars "app:$built/tokload.jar" -outjars app.jar -dontwarn -dontnote -dontoptimize \
  -dontpreverify -target 1.6 -include META-INF/proguard/tokload.pro \
  -keep 'class Snippets { public static void main(java.lang.String[]); }' >/dev/null
checked_java -cp app.jar Snippets
