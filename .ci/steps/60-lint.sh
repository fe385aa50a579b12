# The layout, formatting, Python's linters, and sources in ASCII.
tools/check_layout.py
git ls-files -z '*.h' '*.c' '*.hpp' '*.cpp' | xargs -0 clang-format --dry-run --Werror
ruff check --quiet
ruff format --check --quiet
# A folder at a time, because scripts import their neighbours and may share a name.
for folder in $(git ls-files '*.py' | xargs -rn 1 dirname | sort -u); do
  mypy --no-error-summary "$folder"/*.py
done
found=0
LC_ALL=C git grep -nP '[^\x00-\x7F]' -- '*.h' '*.c' '*.hpp' '*.cpp' || found=$?
[[ $found != 0 ]] || echo "These lines are not ASCII."
[[ $found == 1 ]]
