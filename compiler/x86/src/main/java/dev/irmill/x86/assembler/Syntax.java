package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.RoundingControl;
import dev.irmill.codegen.assembly.ExpressionParser;
import dev.irmill.codegen.assembly.Output;
import dev.irmill.codegen.assembly.Scanner;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads what the two syntaxes spell alike: prefixes, the list of operands, and AVX-512's braces. */
abstract class Syntax {
    static final int LOCK = 0xf0;
    static final int NO_TRACK = 0x3e;
    static final int OPERAND_SIZE = 0x66;
    static final int ADDRESS_SIZE = 0x67;
    static final int REX = 0x40;

    /** In the order of the registers' numbers. */
    private static final int[] SEGMENT_PREFIXES = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};

    private static final int REPEAT = 0xf3;
    private static final int REPEAT_UNEQUAL = 0xf2;
    private static final Pattern REX_NAME = Pattern.compile("rex(64|\\.w?r?x?b?)?");
    private static final List<String> ROUNDINGS = List.of("rn", "rd", "ru", "rz");
    private static final int X87_REGISTERS = 8;

    final Scanner in;
    final Output out;
    final Request request = new Request();

    Syntax(Scanner in, Output out) {
        this.in = in;
        this.out = out;
    }

    abstract Arg operand();

    /** The meanings of the request that has been read. */
    abstract List<Reading> readings();

    static int segmentPrefix(int register) {
        return SEGMENT_PREFIXES[register - Register.ES];
    }

    /** Reads the statement. Its mnemonic is empty if it has only prefixes. */
    final Request read() {
        while (request.mnemonic.isEmpty() && !in.atEnd()) {
            int start = in.position();
            if (in.accept("{")) {
                wish(in.keyword(), start);
                in.expect("}");
                continue;
            }
            String word = in.keyword();
            if (word.isEmpty()) {
                throw in.error("expected an instruction");
            }
            if (takePrefix(word)) {
                in.accept("/");
            } else if (word.endsWith(".d8") || word.endsWith(".d32")) {
                request.wishes.add(word.endsWith("8") ? Request.Wish.DISP8 : Request.Wish.DISP32);
                request.mnemonic = word.substring(0, word.lastIndexOf('.'));
            } else {
                request.mnemonic = word;
            }
        }
        if (!in.atEnd()) {
            do {
                if (in.peek() != '{') {
                    request.operands.add(operand());
                }
                while (in.peek() == '{') {
                    decoration();
                }
            } while (in.accept(","));
        }
        in.expectEnd();
        return request;
    }

    private void wish(String word, int position) {
        Request.Wish wish = Arrays.stream(Request.Wish.values())
                .filter(known -> known.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> in.error(position, "unknown prefix '{" + word + "}'"));
        request.wishes.add(wish);
    }

    private boolean takePrefix(String word) {
        switch (word) {
            case "lock" -> request.lock = true;
            case "notrack" -> request.noTrack = true;
            case "rep", "repe", "repz" -> request.repeat = REPEAT;
            case "repne", "repnz" -> request.repeat = REPEAT_UNEQUAL;
            case "xrelease" -> request.leading.u8(REPEAT);
            case "xacquire", "bnd" -> request.leading.u8(REPEAT_UNEQUAL);
            case "data16" -> request.leading.u8(OPERAND_SIZE);
            case "addr32" -> request.leading.u8(ADDRESS_SIZE);
            case "es", "cs", "ss", "ds", "fs", "gs" -> request.leading.u8(segmentPrefix(RegisterNames.numberOf(word)));
            default -> {
                if (!word.startsWith("rex") || !REX_NAME.matcher(word).matches()) {
                    return false;
                }
                request.rex |= REX;
                word.replace("64", "w")
                        .chars()
                        .skip("rex".length())
                        .filter(Character::isLetter)
                        .forEach(bit -> request.rex |= 1 << "bxrw".indexOf(bit));
            }
        }
        return true;
    }

    private void decoration() {
        int start = in.position();
        in.expect("{");
        in.accept("%");
        String word = in.keyword();
        int register = RegisterNames.numberOf(word);
        if (register > Register.K0 && register <= Register.K7) {
            request.mask = register;
        } else if (word.equals("z")) {
            request.zeroing = true;
        } else if (word.equals("sae")) {
            request.suppressesExceptions = true;
        } else if (word.matches("1to[1-9][0-9]?")) {
            request.broadcast = Integer.parseInt(word.substring("1to".length()));
        } else if (ROUNDINGS.contains(word) && in.accept("-") && in.acceptKeyword("sae")) {
            request.rounding = RoundingControl.ROUND_TO_NEAREST + ROUNDINGS.indexOf(word);
        } else {
            throw in.error(start, "expected a mask, a broadcast or a rounding mode");
        }
        in.expect("}");
    }

    /**
     * Takes the register that comes next, or a symbol that stands for one.
     *
     * @param needsSign whether a register's own name counts only after a percent sign
     * @return {@link Register#NONE} if there is none
     */
    final int register(boolean needsSign) {
        int start = in.position();
        boolean signed = in.accept("%");
        String word = in.word();
        String alias = signed ? null : out.registerNamed(word);
        int register = RegisterNames.numberOf(alias != null ? alias : word.toLowerCase(Locale.ROOT));
        if (register == Register.NONE && (signed || alias != null)) {
            throw in.error(start, "unknown register");
        }
        if (register == Register.NONE || (needsSign && !signed && alias == null)) {
            in.reset(start);
            return Register.NONE;
        }
        if (register == Register.ST0 && in.accept("(")) {
            long depth = new ExpressionParser(in, out).constant();
            if (depth < 0 || depth >= X87_REGISTERS) {
                throw in.error(start, "unknown register");
            }
            in.expect(")");
            return register + (int) depth;
        }
        return register;
    }

    /** An address, once its parts are found to go together. */
    final Arg.Mem checked(Arg.Mem address, int position) {
        int base = address.base();
        int index = address.index();
        boolean goodBase = base == Register.NONE || isWide(base) || (Register.isIP(base) && index == Register.NONE);
        boolean goodIndex = index == Register.NONE
                || Register.isVectorRegister(index)
                || (isWide(index) && index != Register.RSP && index != Register.ESP);
        boolean alike = !isWide(base) || !isWide(index) || Register.getSize(base) == Register.getSize(index);
        if (!goodBase || !goodIndex || !alike) {
            throw in.error(position, "these registers make no address");
        }
        if (Integer.bitCount(address.scale()) != 1 || address.scale() > Long.BYTES || address.scale() < 0) {
            throw in.error(position, "a scale is 1, 2, 4 or 8");
        }
        return address;
    }

    private static boolean isWide(int register) {
        return Register.isGPR32(register) || Register.isGPR64(register);
    }

    /** A scale that is out of range stays so. */
    static int scaleOf(long factor) {
        return factor == (byte) factor ? (int) factor : 0;
    }
}
