package dev.irmill.opt.ipo;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.Captures;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code globalopt} pass, for what only this module can see. A variable that is never written becomes a constant,
 * and a parameter that gets the same constant from every call is replaced by it.
 */
public final class GlobalOptimizer {
    /** The globals whose address goes somewhere other than into a read or a direct call. */
    private final Set<Symbol> open = new HashSet<>();

    private final SymbolUses opener = new SymbolUses(open::add);

    /** For each local function, the constant that all calls so far agree on for each parameter. */
    private final Map<Function, @Nullable Constant[]> agreed = new HashMap<>();

    private GlobalOptimizer() {}

    public static void run(IrModule module, ModuleContext context) {
        if (!module.inlineAsm().isEmpty()) {
            return;
        }
        GlobalOptimizer pass = new GlobalOptimizer();
        module.globals().forEach(pass.opener::walkHeader);
        for (Function function : module.definitions()) {
            for (Block block = function.firstBlock(); block != null; block = block.next()) {
                for (Instruction at = block.first(); at != null; at = at.next()) {
                    pass.visit(at);
                }
            }
        }
        for (GlobalVariable variable : module.variables()) {
            // Attributes name a section for each kind of data, so a constant would move to another.
            boolean plain = variable.section() == null
                    && variable.attributes().isEmpty()
                    && variable.threadLocal() == Global.ThreadLocalMode.NONE;
            if (pass.isClosed(variable)
                    && plain
                    && !variable.isConstant()
                    && variable.definitiveInitializer() != null
                    && variable.symbol().addressSpace() == 0) {
                variable.setConstant(true);
                context.fired(Rewrite.NEVER_WRITTEN);
            }
        }
        for (Function function : module.definitions()) {
            @Nullable Constant[] constants = pass.agreed.get(function);
            if (constants != null
                    && pass.isClosed(function)
                    && !function.has(Attr.OPTNONE)
                    && !function.has(Attr.NAKED)) {
                context.change(function, (changed, notes) -> substitute(changed, constants, notes));
            }
        }
    }

    private boolean isClosed(Global global) {
        return global.linkage().isLocal() && !open.contains(global.symbol());
    }

    private void visit(Instruction user) {
        Function callee = user.calledFunction();
        if (callee != null && callee.linkage().isLocal()) {
            noteArguments(user, callee);
        }
        for (int i = 0; i < user.operandCount() - (callee == null ? 0 : 1); i++) {
            Value operand = user.operand(i);
            boolean reads = (user.opcode() == Opcode.LOAD && user.isSimpleAccess())
                    || (i == 1 && user.intrinsic().isMemoryCopy() && !Effects.isVolatileMemoryIntrinsic(user))
                    || (i == 0 && user.opcode() == Opcode.GEP && !GepOffset.isGep(Captures.objectOf(user)));
            Value object = operand.type().scalar().isPointer() ? Captures.objectOf(operand) : operand;
            if (!(reads && object instanceof Symbol)) {
                opener.walk(operand instanceof Local ? object : operand);
            }
        }
    }

    private void noteArguments(Instruction call, Function callee) {
        @Nullable Constant[] constants = agreed.get(callee);
        boolean first = constants == null;
        if (constants == null) {
            constants = new Constant[callee.arguments().size()];
            agreed.put(callee, constants);
        }
        for (int i = 0; i < constants.length; i++) {
            Constant given =
                    call.operand(i) instanceof Constant constant && !constant.isUndefOrPoison() ? constant : null;
            constants[i] = first || constants[i] == given ? given : null;
        }
    }

    private static boolean substitute(Function function, @Nullable Constant[] constants, PassContext context) {
        for (Argument argument : function.arguments()) {
            // A pointer could break a promise about which memory the function reaches through its arguments.
            Constant constant = constants[argument.index()];
            boolean plain = constant instanceof ConstantInt
                    || constant instanceof ConstantFloat
                    || (constant instanceof Symbol symbol && symbol.asFunction() != null);
            if (!plain || argument.isUnused() || argument.attributes().has(Attr.BYVAL)) {
                constants[argument.index()] = null;
            }
        }
        if (Arrays.stream(constants).allMatch(Objects::isNull)) {
            return false;
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                for (int i = 0; i < at.operandCount(); i++) {
                    Constant constant = at.operand(i) instanceof Argument argument ? constants[argument.index()] : null;
                    if (constant != null) {
                        at.setOperand(i, constant);
                    }
                }
            }
        }
        context.fired(Rewrite.CONSTANT_ARGUMENT);
        return true;
    }
}
