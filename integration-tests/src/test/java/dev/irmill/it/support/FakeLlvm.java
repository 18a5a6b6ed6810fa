package dev.irmill.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A toolchain whose {@code opt} is a script. It does what the first word of a module says, and otherwise copies the
 * module and adds its own version.
 */
public record FakeLlvm(Path folder) {
    private static final String OPT = """
            #!/bin/sh
            read -r word rest < input.ll
            case $word in
                crash)
                    echo 'PLEASE submit a bug report' >&2
                    echo "1. Running pass \\"instcombine<max-iterations=1>\\" on function \\"$rest\\"" >&2
                    echo ' #0 0x00007f llvm::InstCombinerImpl::visitAdd' >&2
                    kill -s SEGV $$ ;;
                hang) echo 'still thinking' >&2; sleep 600 ;;
                flood) exec yes ;;
                murder)
                    worker=$PPID
                    until [ "$(cat /proc/$worker/comm)" = java ]; do read -r _ _ _ worker _ < /proc/$worker/stat; done
                    kill -s KILL $worker ;;
                ';count') printf '{\\n\\t"licm.NumHoisted": %%s,\\n\\t"time.pass.wall": 1\\n}\\n' "$rest" > reports.txt ;;
                nap) touch "$rest"; sleep 3 ;;
                await)
                    echo $$ > "$rest/started"
                    until [ -e "$rest/go" ] || [ ! -d "$rest" ]; do sleep 0.1; done
                    sleep 1 ;;
            esac
            cat input.ll > output.ll
            echo "; version %d, token '$IRMILL_TOKEN'" >> output.ll
            """;

    public static FakeLlvm in(Path folder) throws IOException {
        FakeLlvm fake = new FakeLlvm(Files.createDirectories(folder).toAbsolutePath());
        fake.rebuild(1);
        fake.install("llc", "#!/bin/sh\nexit 1\n");
        return fake;
    }

    public void rebuild(int version) throws IOException {
        install("opt", OPT.formatted(version));
    }

    private void install(String program, String script) throws IOException {
        Path draft = Files.writeString(folder.resolve(program + ".new"), script);
        assertThat(draft.toFile().setExecutable(true)).isTrue();
        Files.move(draft, folder.resolve(program), StandardCopyOption.ATOMIC_MOVE);
    }
}
