#!/bin/bash
# Prints the folder that holds ExecuTorch's tokenizer headers, which come from their wheel.
set -euo pipefail
version=1.5.0
folder=${XDG_CACHE_HOME:-$HOME/.cache}/tokload-ci/pytorch-tokenizers-$version
mkdir -p "$(dirname "$folder")"
exec 9>"$folder.lock" && flock 9 # Two steps may ask at once.
[[ -d $folder ]] || {
  pip install --quiet --upgrade --no-deps --target "$folder.part" "pytorch-tokenizers==$version" >&2
  mv "$folder.part" "$folder"
}
echo "$folder/pytorch_tokenizers/include"
