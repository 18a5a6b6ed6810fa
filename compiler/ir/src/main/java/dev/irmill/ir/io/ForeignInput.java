package dev.irmill.ir.io;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the cause when a file is not IR at all, or is the text of a later LLVM. */
final class ForeignInput {
    private record Signature(String hex, String what) {}

    private static final List<Signature> SIGNATURES = List.of(
            new Signature("fffe", "UTF-16 text: save it as UTF-8"),
            new Signature("feff", "UTF-16 text: save it as UTF-8"),
            new Signature("7f454c46", "an ELF object, not LLVM IR"),
            new Signature("1f8b", "compressed with gzip: unpack it first"),
            new Signature("28b52ffd", "compressed with zstd: unpack it first"),
            new Signature("504b0304", "a zip archive, not one module"),
            new Signature("213c617263683e", "an ar archive: extract its members first"));

    private static final int LONGEST_SIGNATURE = 8;
    private static final int NEWEST_LLVM = 22;
    private static final Pattern PRODUCER = Pattern.compile("(?:clang|flang|LLVM) version (\\d{2})\\.");

    private ForeignInput() {}

    static void refuse(byte[] bytes) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, LONGEST_SIGNATURE));
        for (Signature signature : SIGNATURES) {
            if (start.startsWith(signature.hex())) {
                throw CompileException.invalid("the file is " + signature.what());
            }
        }
        int at = start.startsWith("efbbbf") ? 3 : 0;
        while (at < bytes.length && Character.isWhitespace(bytes[at])) {
            at++;
        }
        if (at == bytes.length) {
            throw CompileException.invalid("the file is empty");
        }
    }

    /** Text has no version, but a module mostly names the compiler that wrote it. */
    static CompileException explain(CompileException failure, byte[] text) {
        if (failure.kind() != FailureKind.INVALID_INPUT) {
            return failure;
        }
        Matcher producer = PRODUCER.matcher(new String(text, StandardCharsets.ISO_8859_1));
        if (!producer.find() || Integer.parseInt(producer.group(1)) <= NEWEST_LLVM) {
            return failure;
        }
        String message = "the module is from LLVM " + producer.group(1) + ", which is newer than " + NEWEST_LLVM + ": "
                + failure.getMessage();
        return new CompileException(FailureKind.UNSUPPORTED, message, failure.position(), null);
    }
}
