package dev.irmill.cli.client;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/**
 * Saves the classes that the embedded pipeline loaded, so that it starts sooner the next time. The launcher asks for
 * this while it has no such archive, but only the process itself knows whether it came to host the pipeline.
 */
public final class ClassArchive {
    private ClassArchive() {}

    public static void saveIfWanted(Console console) {
        String wanted = System.getProperty("irmill.class-archive");
        if (wanted == null) {
            return;
        }
        // The JDK announces the dump on System.out, which would land in a command's JSON. Commands have their own
        // stream.
        System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        Path draft = Path.of(wanted + "." + ProcessHandle.current().pid());
        try (Progress progress = new Progress(console)) {
            progress.show("Preparing a quicker start for next time");
            Files.createDirectories(draft.toAbsolutePath().getParent());
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmCds",
                            new Object[] {new String[] {"dynamic_dump", "\"" + draft + "\""}},
                            new String[] {String[].class.getName()});
            Files.move(draft, Path.of(wanted), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | JMException | JMRuntimeException notPossible) {
            // The command's own work is done, and the next start is only as slow as this one was.
        }
    }
}
