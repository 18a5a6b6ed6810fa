package dev.irmill.x86.inline;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.ir.Constant;
import dev.irmill.x86.assembler.X86InstructionSet;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the text of one statement, once its operands have their registers and slots. */
public final class OperandPrinter {
    private static final String SIZE_MODIFIERS = "bwkq";
    private static final String VECTOR_MODIFIERS = "xtg";
    private static final int XMM_BYTES = 16;

    private final MachineFunction function;
    private final int instruction;
    private final InlineStatement statement;
    private final FrameLayout frame;
    private final FunctionCode code;

    public OperandPrinter(MachineFunction function, int instruction, FrameLayout frame, FunctionCode code) {
        this.function = function;
        this.instruction = instruction;
        this.frame = frame;
        this.code = code;
        statement = InlineStatement.of(function, instruction);
    }

    /** @param unique what {@code %=} stands for */
    public String text(int unique) {
        StringBuilder text = new StringBuilder();
        for (Template.Part part : statement.template.parts()) {
            if (part instanceof Template.Use use) {
                text.append(operand(use));
            } else {
                text.append(part instanceof Template.Text plain ? plain.text() : Integer.toString(unique));
            }
        }
        return text.toString();
    }

    /** The lines before the text, in AT&amp;T syntax. */
    public List<String> before() {
        List<String> lines = new ArrayList<>();
        statement.loads.forEach(
                load -> lines.add(mnemonic(load) + "\t" + address(load.slot(), "", false) + ", " + name(load)));
        if (statement.guarded != 0) {
            // Both, whichever is needed, so that the stack stays aligned.
            lines.addAll(List.of("pushq\t%rbp", "pushq\t" + (guardsBase() ? "%rbx" : "%rbp")));
        }
        return lines;
    }

    public List<String> after() {
        List<String> lines = new ArrayList<>();
        if (statement.guarded != 0) {
            lines.add("popq\t" + (guardsBase() ? "%rbx" : "%rbp"));
            lines.add("popq\t%rbp");
        }
        statement.stores.forEach(
                store -> lines.add(mnemonic(store) + "\t" + name(store) + ", " + address(store.slot(), "", false)));
        return lines;
    }

    private boolean guardsBase() {
        return (statement.guarded & 1 << Registers.RBX) != 0;
    }

    private static String name(InlineStatement.Transfer transfer) {
        return "%" + transfer.register().place().name(transfer.register().bytes());
    }

    private static String mnemonic(InlineStatement.Transfer transfer) {
        Place place = transfer.register().place();
        int bytes = transfer.register().bytes();
        return switch (place.bank()) {
            case MASK -> bytes == Short.BYTES ? "kmovw" : bytes == Integer.BYTES ? "kmovd" : "kmovq";
            case VECTOR -> bytes > XMM_BYTES || place.physical() < 0 ? "vmovups" : "movups";
            default -> "movq";
        };
    }

    private String operand(Template.Use use) {
        InlineStatement.Part part = statement.operands.get(use.operand());
        String modifier = use.modifier();
        String text = null;
        if (part instanceof InlineStatement.Allocated allocated) {
            text = register(Place.ofPhysical(indexAt(allocated.index())), allocated.bytes(), modifier);
        } else if (part instanceof InlineStatement.Named named) {
            text = named.place().bank() == Place.Bank.FLAG ? null : register(named.place(), named.bytes(), modifier);
        } else if (part instanceof InlineStatement.InMemory memory) {
            text = modifier.matches("[bhwkqaHPp]?") ? address(memory, modifier, statement.usesIntelSyntax()) : null;
        } else if (part instanceof InlineStatement.Immediate immediate) {
            boolean negates = modifier.equals("n") && immediate.base() == null;
            text = immediate.base() == null
                    ? immediate(
                            Long.toString(negates ? -immediate.offset() : immediate.offset()),
                            negates ? "c" : modifier,
                            false)
                    : immediate(symbol(immediate.base()) + signed(immediate.offset()), modifier, true);
        } else if (part instanceof InlineStatement.Target target) {
            text = immediate(code.blockName(indexAt(target.index())), modifier.isEmpty() ? "l" : modifier, true);
        }
        if (text == null) {
            String problem = modifier.isEmpty() ? " cannot be printed" : " cannot take the modifier '" + modifier + "'";
            throw Template.error(function.source(), "operand $" + use.operand() + problem);
        }
        return text;
    }

    private int indexAt(int operand) {
        return Operand.index(function.operand(instruction, operand));
    }

    private @Nullable String register(Place place, int bytes, String modifier) {
        boolean intel = statement.usesIntelSyntax();
        boolean general = place.bank() == Place.Bank.GENERAL;
        String sign = intel ? "" : "%";
        String own = place.name(bytes);
        return switch (modifier) {
            case "", "c", "P" -> sign + own;
            case "b", "w", "k", "q" -> sign + (general ? place.name(1 << SIZE_MODIFIERS.indexOf(modifier)) : own);
            case "h" -> general && place.highByte() != null ? sign + place.highByte() : null;
            case "x", "t", "g" ->
                place.bank() == Place.Bank.VECTOR
                        ? sign + place.name(XMM_BYTES << VECTOR_MODIFIERS.indexOf(modifier))
                        : null;
            case "V" -> general ? place.name(Long.BYTES) : own;
            case "a" -> intel ? "[" + own + "]" : "(%" + own + ")";
            case "A" -> intel ? own : "*%" + own;
            default -> null;
        };
    }

    private @Nullable String immediate(String value, String modifier, boolean symbolic) {
        boolean intel = statement.usesIntelSyntax();
        return switch (modifier) {
            case "", "b", "h", "w", "k", "q", "x", "t", "g", "V" -> (!intel ? "$" : symbolic ? "offset " : "") + value;
            case "c", "l", "p", "P" -> value;
            case "a" -> !symbolic ? value : intel ? "[rip + " + value + "]" : value + "(%rip)";
            default -> null;
        };
    }

    private String symbol(Constant target) {
        String name = code.name(target);
        return statement.usesIntelSyntax() && X86InstructionSet.isIntelKeyword(name) ? '"' + name + '"' : name;
    }

    private static String signed(long addend) {
        if (addend > 0) {
            return "+" + addend;
        }
        return addend < 0 ? Long.toString(addend) : "";
    }

    private String address(InlineStatement.InMemory memory, String modifier, boolean intel) {
        long head = function.operand(instruction, memory.index());
        long baseOperand = function.operand(instruction, memory.index() + 1);
        long indexOperand = function.operand(instruction, memory.index() + 2);
        long displacement = Memory.displacement(head) + (modifier.equals("H") ? (long) Long.BYTES : 0L);
        String base = Operand.isPhysical(baseOperand) ? wholeName(Operand.index(baseOperand)) : "";
        String symbol = "";
        if (Operand.kind(baseOperand) == Operand.SLOT) {
            base = wholeName(frame.baseRegister(Operand.index(baseOperand)));
            displacement += frame.displacement(Operand.index(baseOperand));
        } else if (Operand.kind(baseOperand) == Operand.REFERENCE) {
            symbol = symbol((Constant) function.referent(baseOperand));
            base = modifier.equalsIgnoreCase("p") ? "" : "rip";
        }
        String index = Operand.isPhysical(indexOperand) ? wholeName(Operand.index(indexOperand)) : "";
        int scale = 1 << Memory.scaleLog2(head);
        boolean absolute = base.isEmpty() && index.isEmpty();
        String offset = !symbol.isEmpty()
                ? symbol + signed(displacement)
                : displacement != 0 || absolute ? Long.toString(displacement) : "";
        String segment =
                Memory.segment(head) == Memory.NO_SEGMENT ? "" : Memory.segment(head) == Memory.FS ? "fs:" : "gs:";
        if (intel) {
            List<String> terms = List.of(base, index.isEmpty() ? "" : scale + "*" + index, offset);
            String sum = terms.stream().filter(term -> !term.isEmpty()).collect(Collectors.joining(" + "));
            return segment + (absolute && !symbol.isEmpty() ? sum : "[" + sum + "]");
        }
        String registers = (base.isEmpty() ? "" : "%" + base) + (index.isEmpty() ? "" : ",%" + index + "," + scale);
        return (segment.isEmpty() ? "" : "%" + segment) + offset + (absolute ? "" : "(" + registers + ")");
    }

    private static String wholeName(int register) {
        return Place.ofPhysical(register).name(Long.BYTES);
    }
}
