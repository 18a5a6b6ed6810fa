package dev.irmill.pipeline.blob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlobTest {
    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, Blob.CHUNK_BYTES - 1, Blob.CHUNK_BYTES, Blob.CHUNK_BYTES + 1, 2 * Blob.CHUNK_BYTES})
    void anArrayAndAStreamAreCutAlikeAndComeBackWhole(int length) throws IOException {
        byte[] content = noise(length);

        Blob whole = Blob.of(content);
        Blob streamed = new BlobWriter().read(new ByteArrayInputStream(content), length);

        assertThat(streamed.hash()).isEqualTo(whole.hash()).isEqualTo(Hash.of(content));
        assertThat(streamed.chunks()).hasSameSizeAs(whole.chunks());
        assertThat(Arrays.mismatch(whole.bytes(), content)).isEqualTo(-1);
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        streamed.writeTo(copy);
        assertThat(Arrays.mismatch(copy.toByteArray(), content)).isEqualTo(-1);
    }

    @Test
    void aStreamPastTheLimitLeavesNoTraceInTheNext() throws IOException {
        BlobWriter writer = new BlobWriter();

        assertThat(writer.read(new ByteArrayInputStream(noise(11)), 10)).isNull();

        assertThat(writer.read(new ByteArrayInputStream(noise(10)), 10).hash()).isEqualTo(Hash.of(noise(10)));
    }
}
