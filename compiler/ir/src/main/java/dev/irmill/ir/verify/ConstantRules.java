package dev.irmill.ir.verify;

import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks constants. A compound one is looked into once, however often it is used. */
final class ConstantRules {
    private final IrModule module;
    private final Set<Constant> checked = Collections.newSetFromMap(new IdentityHashMap<>());

    ConstantRules(IrModule module) {
        this.module = module;
    }

    void check(@Nullable Constant constant) {
        if (constant == null || constant instanceof ConstantInt) {
            return;
        }
        Require.that(constant.type().types() == module.types(), "a constant belongs to another module");
        if (constant instanceof Symbol symbol) {
            checkCallee(symbol);
            Function function = symbol.asFunction();
            Require.that(
                    function == null || function.intrinsic() == Intrinsic.NONE,
                    "the intrinsic %s can only be called",
                    symbol);
        } else if (!constant.operands().isEmpty() && checked.add(constant)) {
            constant.operands().forEach(this::check);
            if (constant instanceof ConstantExpr expression) {
                checkExpression(expression);
            } else if (constant instanceof BlockAddress address) {
                Block block = address.block();
                boolean belongs = block.isPlaced() && block.function().symbol() == address.function();
                Require.that(belongs, "blockaddress names a block that is not in %s", address.function());
                Require.that(!block.isEntry(), "the entry block's address cannot be taken");
            }
        }
    }

    void checkCallee(Symbol symbol) {
        Require.that(symbol.isBound() && symbol.global().module() == module, "%s is not in the module", symbol);
    }

    private void checkExpression(ConstantExpr expression) {
        if (expression.opcode().isPure()) {
            Require.that(!expression.opcode().isCompare(), "a compare cannot be a constant expression");
            Instruction instruction = expression.toInstruction();
            OperandRules.checkFlags(instruction);
            OperandRules.check(instruction, module.layout());
            return;
        }
        Require.that(
                expression.type().isPointer(),
                "%s gives a pointer",
                expression.opcode().keyword());
        Require.type(expression.operand(0), expression.type(), "the pointer");
        for (int i = 1; i < expression.operands().size(); i++) {
            Constant operand = expression.operand(i);
            boolean fits = i > 2
                    ? operand.type().isPointer()
                    : operand instanceof ConstantInt number && number.width() == i * Integer.SIZE;
            Require.that(fits, "ptrauth takes a pointer, an i32 key, an i64 discriminator and then pointers");
        }
    }
}
