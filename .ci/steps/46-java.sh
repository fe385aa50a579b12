# The Java binding: its linters, its tests, and the snippets of its page.
# The library has the compiler and the flags of the hub step, so ccache has its objects already.
folder=$TOKLOAD_CI_OUT/java
cmake -S . -B "$folder" --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DTOKLOAD_CHECKED=ON \
  -DTOKLOAD_BUILD_TESTS=OFF -DTOKLOAD_BUILD_EXAMPLES=OFF -DTOKLOAD_BUILD_JAVA=ON
cmake --build "$folder" --parallel 2 --target tokload_java tokload_cli
[[ $(nm -D --defined-only --format=just-symbols "$folder/java/libtokload_jni.so") == JNI_OnLoad ]]
bindings/java/tests/run.sh "$folder"

git ls-files -z '*.java' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.java' | xargs -0 checkstyle -c bindings/java/checkstyle.xml
javac --release 8 -Xlint:all,-options -Werror -d "$folder/lint" bindings/java/src/tokload/*.java
javac -Xlint:all -Werror -cp "$folder/lint" -d "$folder/lint" bench/interfaces/java/*.java

jdk=$(dirname "$(dirname "$(realpath "$(command -v javac)")")")
flags=(-std=c++17 -Iinclude -DTOKLOAD_COMPILE_ONCE -isystem "$jdk/include" -isystem "$jdk/include/linux")
c++ "${flags[@]}" -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow \
  -Werror bindings/java/jni/natives.cpp
clang-tidy --quiet --config-file=.clang-tidy --header-filter=bindings/java/ \
  bindings/java/jni/natives.cpp -- "${flags[@]}"
