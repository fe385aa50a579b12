# The installed package, the archive, FetchContent and the single header, from outside the checkout.
. .ci/simdjson_source.sh
tests/consumers/check.sh installed from_source single_header mixed_flags few_formats
