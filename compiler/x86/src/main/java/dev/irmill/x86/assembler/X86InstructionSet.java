package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import dev.irmill.codegen.assembly.Encoding;
import dev.irmill.codegen.assembly.Fixup;
import dev.irmill.codegen.assembly.InstructionSet;
import dev.irmill.codegen.assembly.Output;
import dev.irmill.codegen.assembly.Scanner;
import dev.irmill.codegen.bytes.ByteSink;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assembles x86-64 instructions, for one module. */
public final class X86InstructionSet implements InstructionSet {
    /** The recommended no-operations of one to ten bytes. */
    private static final List<byte[]> NOPS = Stream.of(
                    "90",
                    "6690",
                    "0f1f00",
                    "0f1f4000",
                    "0f1f440000",
                    "660f1f440000",
                    "0f1f8000000000",
                    "0f1f840000000000",
                    "660f1f840000000000",
                    "662e0f1f840000000000")
            .map(HexFormat.of()::parseHex)
            .toList();

    private boolean intel;
    private @Nullable FormEncoder encoder;

    /** Chooses the syntax, as the two directives for it do. */
    public void useIntelSyntax(boolean wanted) {
        intel = wanted;
    }

    public boolean usesIntelSyntax() {
        return intel;
    }

    /** Whether Intel's syntax would take a symbol of this name for something else. */
    public static boolean isIntelKeyword(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        return RegisterNames.numberOf(word) != Register.NONE
                || List.of("offset", "short", "not").contains(word);
    }

    @Override
    public void assemble(Scanner in, Output out) {
        Syntax syntax = intel ? new IntelSyntax(in, out) : new AttSyntax(in, out);
        Request request = syntax.read();
        if (request.mnemonic.isEmpty()) {
            out.emit(prefixesAlone(request));
            return;
        }
        List<Reading> readings = syntax.readings();
        if (readings.isEmpty()) {
            throw in.error(0, "unknown instruction '" + request.mnemonic + "'");
        }
        List<Choice> choices = choices(readings, request);
        if (choices.isEmpty()) {
            throw in.error(0, "'" + request.mnemonic + "' has no form with these operands");
        }
        Choice best = choices.get(0);
        if (choices.stream().anyMatch(best::conflictsWith)) {
            throw in.error(0, "the operand's size is ambiguous: give " + (intel ? "it with 'ptr'" : "a suffix"));
        }
        Choice last = choices.get(choices.size() - 1);
        boolean relaxes =
                best.form().isBranch() && last.encoding().fixups().get(0).kind().size() > 1;
        if (!relaxes) {
            out.emit(best.encoding());
        } else if (choices.size() == 1 || request.wishes.contains(Request.Wish.DISP32)) {
            out.emit(last.encoding());
        } else {
            out.emitBranch(best.encoding(), last.encoding());
        }
    }

    private static Encoding prefixesAlone(Request request) {
        ByteSink bytes = new ByteSink().bytes(request.leading);
        IntStream.of(request.repeat, request.lock ? Syntax.LOCK : 0, request.noTrack ? Syntax.NO_TRACK : 0, request.rex)
                .filter(prefix -> prefix != 0)
                .forEach(bytes::u8);
        return new Encoding(bytes.toArray(), List.of());
    }

    /** The ways to encode it, the best first. Those of 16 bits count only if there are no others. */
    private List<Choice> choices(List<Reading> readings, Request request) {
        encoder = encoder != null ? encoder : new FormEncoder();
        List<Choice> choices = new ArrayList<>();
        for (Reading reading : readings) {
            for (Form form : Forms.of(reading.name())) {
                List<Arg> operands = Binding.of(reading, form, request);
                Encoding encoding = operands == null ? null : encoder.encode(form, operands, request);
                if (operands != null && encoding != null) {
                    choices.add(new Choice(form, operands, encoding));
                }
            }
        }
        if (choices.stream().anyMatch(choice -> !choice.form().isNarrow())) {
            choices.removeIf(choice -> choice.form().isNarrow());
        }
        choices.sort(Choice.PREFERENCE);
        return choices;
    }

    @Override
    public boolean directive(String name, Scanner in) {
        switch (name) {
            case ".intel_syntax" -> {
                intel = true;
                if (!in.acceptKeyword("noprefix")) {
                    in.acceptKeyword("prefix");
                }
            }
            case ".att_syntax" -> {
                intel = false;
                if (!in.acceptKeyword("prefix") && in.acceptKeyword("noprefix")) {
                    throw in.unsupported("AT&T syntax without percent signs");
                }
            }
            case ".code16", ".code16gcc", ".code32" -> throw in.unsupported("the directive " + name);
            default -> {
                return name.equals(".code64");
            }
        }
        return true;
    }

    @Override
    public Fixup.Kind dataField(int size) {
        return new FieldKind(size, FieldKind.Role.DATA);
    }

    @Override
    public void pad(ByteSink out, long count, int longest) {
        int step = Math.min(longest, NOPS.size());
        out.repeat(NOPS.get(step - 1), count / step);
        if (count % step != 0) {
            out.bytes(NOPS.get((int) (count % step) - 1));
        }
    }

    @Override
    public int unwindNumber(String register) {
        return RegisterNames.unwindNumber(register);
    }
}
