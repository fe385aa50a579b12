# A few published tokenizers, downloaded by name, beside the reference library.
folder=$TOKLOAD_CI_OUT/hub
cmake -S . -B "$folder" --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DTOKLOAD_CHECKED=ON \
  -DTOKLOAD_BUILD_TESTS=OFF -DTOKLOAD_BUILD_EXAMPLES=OFF
cmake --build "$folder" --parallel 2 --target tokload_cli
status=0
tools/check_hub.py "$folder/bin/tokload" || status=$?
[[ $status != 77 ]] || skip "huggingface.co cannot be reached"
exit $status
