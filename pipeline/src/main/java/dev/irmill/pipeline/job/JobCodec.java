package dev.irmill.pipeline.job;

import com.github.luben.zstd.Zstd;
import dev.irmill.ir.CompileException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;

/** Questions as JSON, and answers as compressed JSON. */
final class JobCodec {
    /** An answer is limited as a whole. */
    private static final StreamReadConstraints ANY_LENGTH = StreamReadConstraints.builder()
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .build();

    private static final JsonMapper JSON = JsonMapper.builder(
                    JsonFactory.builder().streamReadConstraints(ANY_LENGTH).build())
            .build();

    private JobCodec() {}

    static String write(Object question) {
        return JSON.writeValueAsString(question);
    }

    static <Q> Q question(JobKind<Q, ?> kind, String json) {
        return JSON.readValue(json, kind.question());
    }

    static byte[] pack(Object answer, long maxBytes) {
        byte[] json = JSON.writeValueAsBytes(answer);
        if (json.length > maxBytes) {
            throw CompileException.limit(
                    "the answer has " + json.length + " bytes, and the store's heap allows it to open " + maxBytes);
        }
        return Zstd.compress(json, 1);
    }

    static <A> A unpack(JobKind<?, A> kind, byte[] answer) {
        return JSON.readValue(Zstd.decompress(answer), kind.answer());
    }
}
