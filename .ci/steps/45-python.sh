# The Python package as pip installs it: its tests, its stubs, and the patch under transformers 4.
# pytest also checks the snippets of every page, with the command that the package carries.
# The library has the compiler and the flags of the hub step, so ccache has its objects already.
export CXX=${CXX:-c++} PYTHONPATH=$TOKLOAD_CI_OUT/site-packages
rm -rf "$PYTHONPATH"
pip install --quiet --no-build-isolation --target "$PYTHONPATH" . \
  -C build-dir="$TOKLOAD_CI_OUT/python" -C cmake.build-type=None -C cmake.define.TOKLOAD_CHECKED=ON
grep -q Copyright "$PYTHONPATH"/tokload-*.dist-info/licenses/nanobind/LICENSE
grep -q Copyright "$PYTHONPATH"/tokload-*.dist-info/licenses/robin_map/LICENSE
pytest --quiet
python -m mypy.stubtest --mypy-config-file pyproject.toml tokload._core \
  --allowlist bindings/python/tests/stubtest_allowlist.txt

older=${XDG_CACHE_HOME:-$HOME/.cache}/tokload-ci/transformers-4.57.6
[[ -d $older ]] || {
  pip install --quiet --upgrade --no-warn-conflicts --target "$older.part" transformers==4.57.6
  mv "$older.part" "$older"
}
# The newer huggingface_hub has a plugin for pytest, which the older one would hide.
PYTHONPATH=$PYTHONPATH:$older pytest --quiet --disable-plugin-autoload bindings/python/tests/patch
