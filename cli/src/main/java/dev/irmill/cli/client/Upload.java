package dev.irmill.cli.client;

import com.github.luben.zstd.ZstdOutputStream;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Sends a batch's modules to a service as one tar stream, compressed only if it crosses a network. */
public final class Upload {
    private static final int FAST_ZSTD_LEVEL = 1;
    private static final int BUFFER_BYTES = 1 << 16;

    private Upload() {}

    /** Returns the new batch's id. */
    public static long submit(
            Client client, InputSet inputs, CompileOptions options, @Nullable String label, Console console)
            throws IOException {
        // A refusal that comes in the middle of an upload cannot be read, so a missing service or token shows here.
        client.list(Route.to("/batches"), 1, Batch.class);
        Route route = Route.to("/batches").with("label", label);
        for (Map.Entry<String, @Nullable Object> option : options.spelled().entrySet()) {
            route = route.with(option.getKey(), option.getValue());
        }
        boolean compress = !client.isOnThisMachine();
        try (Progress progress = new Progress(console)) {
            Client.Body body = out -> {
                OutputStream open = CloseShieldOutputStream.wrap(out);
                write(
                        inputs,
                        compress ? new ZstdOutputStream(open, FAST_ZSTD_LEVEL).setChecksum(true) : open,
                        progress);
            };
            return client.upload(route, body).id();
        }
    }

    private static void write(InputSet inputs, OutputStream out, Progress progress) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out, "UTF-8");
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
        byte[] buffer = new byte[BUFFER_BYTES];
        AtomicInteger sent = new AtomicInteger();
        inputs.forEach((member, content) -> {
            TarArchiveEntry entry = new TarArchiveEntry(ModuleNames.asArchiveEntry(member.name()));
            entry.setSize(member.size());
            tar.putArchiveEntry(entry);
            for (int read = content.read(buffer); read >= 0; read = content.read(buffer)) {
                tar.write(buffer, 0, read);
            }
            tar.closeArchiveEntry();
            progress.show("Uploading", sent.incrementAndGet(), inputs.members().size(), 0);
        });
        tar.close();
    }
}
