package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.dec.DecoderOptions;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import dev.irmill.codegen.mir.IntList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The forms that 64-bit mode has, by mnemonic. */
final class Forms {
    /** The forms of each name are looked at when it is first asked for. */
    private static final Map<String, List<Form>> KNOWN = new ConcurrentHashMap<>();

    private static final Map<String, IntList> CODES = codes();

    private Forms() {}

    private static Map<String, IntList> codes() {
        Map<Integer, String> mnemonics = Constants.namesIn(Mnemonic.class);
        Map<String, IntList> codes = new HashMap<>();
        for (int code : Constants.namesIn(Code.class).keySet()) {
            String name = Objects.requireNonNull(mnemonics.get(Code.mnemonic(code)));
            boolean far = Code.isCallFarIndirect(code) || Code.isJmpFarIndirect(code);
            codes.computeIfAbsent(far ? "l" + name : name, key -> new IntList()).add(code);
            if (Code.isStringInstruction(code)) {
                codes.computeIfAbsent(name.substring(0, name.length() - 1), key -> new IntList())
                        .add(code);
            }
        }
        return codes;
    }

    static Set<String> names() {
        return CODES.keySet();
    }

    static boolean has(String name) {
        return !of(name).isEmpty();
    }

    /** In the order of their opcodes. */
    static List<Form> of(String name) {
        IntList codes = CODES.get(name);
        if (codes == null) {
            return List.of();
        }
        return KNOWN.computeIfAbsent(
                name,
                key -> Arrays.stream(codes.toArray())
                        .mapToObj(Code::toOpCode)
                        .filter(Forms::isCurrent)
                        .map(Form::of)
                        .toList());
    }

    /** Leaves out the Xeon Phi's first instruction set, what was never documented, and branches of 16 bits. */
    private static boolean isCurrent(OpCodeInfo info) {
        boolean special =
                info.getDecoderOption() != DecoderOptions.NONE && info.getDecoderOption() != DecoderOptions.MPX;
        return info.isInstruction()
                && info.getMode64()
                && !special
                && info.getMnemonic() != Mnemonic.RESERVEDNOP
                && info.getMnemonic() != Mnemonic.UNDOC
                && info.getEncoding() != EncodingKind.MVEX
                && !(info.getOperandSize() == Short.SIZE
                        && !info.getIntelDecoder64()
                        && info.getMnemonic() != Mnemonic.RET);
    }
}
