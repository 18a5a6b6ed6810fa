package dev.irmill.ir.text;

import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantSplat;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints operands other than metadata. */
final class ValuePrinter {
    private final Output out;
    private final IrModule module;
    private final TypePrinter types;
    private final IdentityHashMap<Symbol, Integer> symbolNumbers = new IdentityHashMap<>();
    private final IdentityHashMap<Constant, byte[]> spellings = new IdentityHashMap<>();

    /** For the functions whose blocks have their address taken. */
    private final IdentityHashMap<Function, LocalNames> labels = new IdentityHashMap<>();

    private @Nullable LocalNames locals;

    ValuePrinter(Output out, IrModule module, TypePrinter types) {
        this.out = out;
        this.module = module;
        this.types = types;
    }

    /** Makes this the function whose values are printed from now on. */
    void enter(Function function) {
        locals = new LocalNames(function);
    }

    private LocalNames locals() {
        return Objects.requireNonNull(locals, "no function is being printed");
    }

    @Nullable
    Function function() {
        return locals == null ? null : locals.function();
    }

    Output printBlock(Block block) {
        locals().write(out, block);
        return out;
    }

    Output printLabel(Block block) {
        out.put("label %");
        return printBlock(block);
    }

    Output printTyped(Value value) {
        types.print(value.type()).put(' ');
        return print(value);
    }

    Output print(Value value) {
        if (value instanceof Local local) {
            locals().write(out, local);
        } else if (value instanceof ConstantInt number) {
            printInteger(number);
        } else if (value instanceof Symbol || value instanceof ConstantFloat) {
            printRemembered((Constant) value);
        } else if (value instanceof Constant constant) {
            printCompound(constant);
        } else {
            printAsm((InlineAsm) value);
        }
        return out;
    }

    private void printInteger(ConstantInt number) {
        if (number.width() == 1) {
            out.put(number.isZero() ? "false" : "true");
        } else if (number.fitsLong()) {
            out.number(number.signed());
        } else {
            out.put(number.bigSigned().toString());
        }
    }

    private void printRemembered(Constant constant) {
        byte[] known = spellings.get(constant);
        if (known != null) {
            out.put(known);
            return;
        }
        int start = out.size();
        if (constant instanceof Symbol symbol) {
            String name = symbol.name();
            if (name == null) {
                out.put('@').number(numberOf(symbol));
            } else {
                out.put('@').name(name);
            }
        } else {
            out.put(FloatLiterals.print((ConstantFloat) constant));
        }
        spellings.put(constant, out.since(start));
    }

    private int numberOf(Symbol symbol) {
        if (symbolNumbers.isEmpty()) {
            for (Global global : IrPrinter.inPrintedOrder(module)) {
                if (global.symbol().name() == null) {
                    symbolNumbers.put(global.symbol(), symbolNumbers.size());
                }
            }
        }
        return symbolNumbers.getOrDefault(symbol, -1);
    }

    private void printCompound(Constant constant) {
        Type type = constant.type();
        if (constant instanceof ConstantZero) {
            out.put(type.isPointer() ? "null" : type.kind() == Type.Kind.TOKEN ? "none" : "zeroinitializer");
        } else if (constant.isUndefOrPoison()) {
            out.put(constant instanceof Undef ? "undef" : "poison");
        } else if (constant instanceof ConstantBytes bytes) {
            out.put('c').quoted(bytes.bytes());
        } else if (constant instanceof ConstantExpr expression) {
            printExpression(expression);
        } else if (constant instanceof BlockAddress address) {
            out.put("blockaddress(");
            print(address.function()).put(", %");
            Block block = address.block();
            labels.computeIfAbsent(block.function(), LocalNames::new).write(out, block);
            out.put(')');
        } else if (constant instanceof ConstantSplat splat) {
            printSplat(splat);
        } else if (type instanceof StructType struct) {
            printList(struct.isPacked() ? "<{ " : "{ ", constant.operands(), struct.isPacked() ? " }>" : " }");
        } else {
            printList(type.isVector() ? "<" : "[", constant.operands(), type.isVector() ? ">" : "]");
        }
    }

    private void printSplat(ConstantSplat splat) {
        Constant lane = splat.element(0);
        boolean number = lane instanceof ConstantInt || lane instanceof ConstantFloat;
        if (number || splat.type().isScalable()) {
            printList("splat (", splat.operands(), ")");
        } else {
            printList("<", Collections.nCopies((int) splat.type().elementCount(), lane), ">");
        }
    }

    private void printList(String open, List<Constant> elements, String close) {
        out.put(open);
        for (int i = 0; i < elements.size(); i++) {
            if (i > 0) {
                out.comma();
            }
            printTyped(elements.get(i));
        }
        out.put(close);
    }

    private void printExpression(ConstantExpr expression) {
        Opcode opcode = expression.opcode();
        out.put(opcode.keyword());
        if (opcode == Opcode.DSO_LOCAL_EQUIVALENT || opcode == Opcode.NO_CFI) {
            out.put(' ');
            print(expression.operand(0));
            return;
        }
        printFlags(expression.flags());
        ConstantExpr.InRange inRange = expression.inRange();
        if (inRange != null) {
            out.put(" inrange(")
                    .number(inRange.start())
                    .comma()
                    .number(inRange.end())
                    .put(')');
        }
        out.put(" (");
        if (opcode == Opcode.GEP) {
            types.print(expression.sourceType()).comma();
        }
        printList("", expression.operands(), "");
        if (opcode.isCast()) {
            out.put(" to ");
            types.print(expression.type());
        }
        out.put(')');
    }

    /** Prints the flags that follow an opcode, with a space before each. */
    void printFlags(int flags) {
        int left = flags;
        for (int i = 0; left != 0 && i < Keyword.FLAGS.size(); i++) {
            Keyword.Flag flag = Keyword.FLAGS.get(i);
            if ((left & flag.bits()) == flag.bits()) {
                out.put(' ').put(flag.keyword());
                left &= ~flag.bits();
            }
        }
    }

    private void printAsm(InlineAsm asm) {
        out.put("asm ");
        for (InlineAsm.Option option : InlineAsm.Option.values()) {
            if (asm.has(option)) {
                out.put(Keyword.spell(option)).put(' ');
            }
        }
        out.quoted(asm.text()).comma().quoted(asm.constraints());
    }
}
