# For the scripts that run a class of the integration tests. It builds them.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
(cd "$root" && ./mvnw -B -q -Dquick -DskipTests -Dirmill.archive.skip -pl integration-tests -am package)

# Ends the script by running java with these options, class and arguments.
run_java() {
    target=$root/integration-tests/target
    exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$target/test-classes:$(cat "$target/classpath")" "$@"
}

# The same with the options of a server that compiles.
run_compiler() {
    run_java "@$root/cli/src/main/dist/conf/throughput.options" -XX:MaxRAMPercentage=50 -XX:InitialRAMPercentage=25 "$@"
}
