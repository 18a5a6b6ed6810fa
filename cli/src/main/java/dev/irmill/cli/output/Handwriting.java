package dev.irmill.cli.output;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.pipeline.ArtifactKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells irmill's artifacts from other programs' and people's by their form. This is for those without a {@link Mark}:
 * copies, files unpacked from the API's archive, and what the first release wrote.
 */
final class Handwriting {
    private static final int ELF_MAGIC = 0x464C457F;
    private static final int ELF_HEADER_BYTES = 64;
    private static final int E_MACHINE = 18;
    private static final int E_SHOFF = 40;
    private static final int E_SHNUM = 60;
    private static final int E_SHSTRNDX = 62;
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SH_TYPE = 4;
    private static final int SH_OFFSET = 24;
    private static final int SHT_SYMTAB = 2;
    private static final int SHT_HASH = 5;
    private static final int EM_AMDGPU = 224;

    /** Others write {@code .text} for short, and comment their code. */
    private static final Pattern X86_START = Pattern.compile("(\t\\.file\t.*\n)*+\t\\.section\t");

    private static final Pattern X86_COMMENT = Pattern.compile("(?m)^[^\"#\n]*+#");
    private static final String X86_STACK_NOTE = "\t.section\t\".note.GNU-stack\",\"\",@progbits\n";
    private static final Pattern AMDGPU_START =
            Pattern.compile("\t\\.amdgcn_target .*\n.*\n\t\\.text\n\t\\.p2alignl \\d+, 0x");

    private static final Pattern IR_START = Pattern.compile("\n|source_filename = |target datalayout = ");
    private static final Pattern LOG_START = Pattern.compile("\\z|\\{\"function\":\".*\",\"pass\":\"");

    private Handwriting() {}

    static boolean isIrmills(ArtifactKind kind, byte[] bytes) {
        return switch (kind) {
            case OBJ -> isObject(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
            case ASM -> isAssembly(text(bytes));
            case LL -> IR_START.matcher(text(bytes)).lookingAt() && isAsPrinted(bytes);
            case LOG -> LOG_START.matcher(text(bytes)).lookingAt();
            case SOURCE -> read(bytes) != null;
        };
    }

    /** Assemblers put the symbols after the code, and linkers a GNU hash table before the plain one. */
    private static boolean isObject(ByteBuffer file) {
        if (file.limit() < ELF_HEADER_BYTES || file.getInt(0) != ELF_MAGIC) {
            return false;
        }
        long table = file.getLong(E_SHOFF);
        if (table < 0 || table > file.limit() - 4 * SECTION_HEADER_BYTES) {
            return false;
        }
        int names = file.getChar(E_SHSTRNDX);
        if (file.getChar(E_MACHINE) == EM_AMDGPU) {
            int third = (int) table + 3 * SECTION_HEADER_BYTES;
            return names == file.getChar(E_SHNUM) - 1 && file.getInt(third + SH_TYPE) == SHT_HASH;
        }
        int second = (int) table + 2 * SECTION_HEADER_BYTES;
        return names == 1
                && file.getInt(second + SH_TYPE) == SHT_SYMTAB
                && file.getLong(second + SH_OFFSET) == ELF_HEADER_BYTES;
    }

    private static boolean isAssembly(String text) {
        if (AMDGPU_START.matcher(text).lookingAt()) {
            return true;
        }
        return X86_START.matcher(text).lookingAt()
                && text.contains(X86_STACK_NOTE)
                && !X86_COMMENT.matcher(text).find();
    }

    /** One comment, or one blank out of place, and a text is not what the printer makes of it. */
    private static boolean isAsPrinted(byte[] bytes) {
        IrModule module = read(bytes);
        return module != null && Arrays.equals(IrPrinter.print(module), bytes);
    }

    private static @Nullable IrModule read(byte[] bytes) {
        try {
            return IrReader.read(bytes, Limits.DEFAULT, Job.UNLIMITED);
        } catch (CompileException notAModule) {
            return null;
        }
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
