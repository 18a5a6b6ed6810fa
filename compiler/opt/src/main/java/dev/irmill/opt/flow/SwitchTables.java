package dev.irmill.opt.flow;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.List;

/**
 * The {@code switch-to-lookup} pass: a switch that only chooses constants becomes arithmetic on its value, or a load
 * from a table. No jump is then left to be mispredicted.
 *
 * <p>It is a module pass, so that the tables are made and named in the same order on any number of threads.
 */
public final class SwitchTables {
    private final Function function;
    private final IrBuilder builder;

    private SwitchTables(Function function) {
        this.function = function;
        this.builder = IrBuilder.folding(function.module());
    }

    public static void run(IrModule module, ModuleContext context) {
        for (Function function : module.definitions()) {
            if (allowsTables(function) && function.blocks().stream().anyMatch(SwitchTables::choosesConstants)) {
                context.change(function, SwitchTables::convertAll);
            }
        }
    }

    private static boolean allowsTables(Function function) {
        return !function.has(Attr.OPTNONE)
                && !function.has(Attr.NAKED)
                && !"true".equals(function.attributes().function().string("no-jump-tables"));
    }

    private static boolean choosesConstants(Block block) {
        return block.terminator().is(Opcode.SWITCH) && SwitchResults.of(block.terminator()) != null;
    }

    private static boolean convertAll(Function function, PassContext context) {
        if (context.machine().kind() != Machine.Kind.X86) {
            return false;
        }
        SwitchTables tables = new SwitchTables(function);
        for (Block block : function.blocks()) {
            Instruction end = block.terminator();
            SwitchResults results = end.is(Opcode.SWITCH) ? SwitchResults.of(end) : null;
            if (results != null) {
                tables.convert(end, results);
                context.fired(Rewrite.SWITCH_TO_LOOKUP);
            }
        }
        CfgEdits.removeUnreachable(function);
        return true;
    }

    private void convert(Instruction choice, SwitchResults results) {
        Block block = choice.block();
        Value index = builder.before(choice).binary(Opcode.SUB, choice.operand(0), results.lowest());
        Block lookup = new Block("lookup");
        lookup.placeAfter(block);
        Instruction jump = builder.atEnd(lookup).br(results.join());
        jump.setLocation(choice.location());
        for (Instruction phi : results.join().phis()) {
            builder.before(jump);
            phi.addIncoming(valueAt(index, results.columnOf(phi)), lookup);
        }
        for (int slot = 1; slot < choice.successorCount(); slot++) {
            CfgEdits.dropPhiEntries(block, choice.successor(slot));
        }
        Block otherwise = choice.successor(0);
        builder.before(choice);
        if (Branches.isUnreachable(otherwise)) {
            CfgEdits.dropPhiEntries(block, otherwise);
            builder.br(lookup);
        } else {
            builder.condBr(builder.compare(Predicate.ULE, index, results.rows().size() - 1L), lookup, otherwise);
        }
        choice.erase();
    }

    private Value valueAt(Value index, List<Value> column) {
        if (SwitchResults.isUniform(column)) {
            return column.get(0);
        }
        Type type = column.get(0).type();
        if (type.isInt() && isLinear(column)) {
            Value scaled = builder.binary(Opcode.MUL, builder.resize(index, type, false), stepOf(column));
            return builder.binary(Opcode.ADD, scaled, column.get(0));
        }
        Value row = builder.resize(index, builder.types().i64(), false);
        if (type.isInt() && column.size() * (long) type.scalarBits() <= Long.SIZE) {
            return fromWord(row, column);
        }
        return fromTable(row, column);
    }

    private static long numberIn(List<Value> column, int row) {
        return ((ConstantInt) column.get(row)).unsigned();
    }

    private static long stepOf(List<Value> column) {
        return numberIn(column, 1) - numberIn(column, 0);
    }

    private static boolean isLinear(List<Value> column) {
        for (int row = 2; row < column.size(); row++) {
            long expected = numberIn(column, 0) + row * stepOf(column);
            if (column.get(row) != Constants.integer(column.get(0).type(), expected)) {
                return false;
            }
        }
        return true;
    }

    /** The whole column fits in one number. */
    private Value fromWord(Value row, List<Value> column) {
        Type type = column.get(0).type();
        long word = 0;
        for (int i = 0; i < column.size(); i++) {
            word |= numberIn(column, i) << (i * type.scalarBits());
        }
        Value shift = builder.binary(Opcode.MUL, row, type.scalarBits());
        return builder.resize(builder.binary(Opcode.LSHR, Constants.integer(row.type(), word), shift), type, false);
    }

    private Value fromTable(Value row, List<Value> column) {
        IrModule module = function.module();
        Type type = column.get(0).type();
        long alignment = module.layout().abiAlignment(type);
        GlobalVariable table = module.addVariable(
                module.freeName("switch.table." + function.loggedName()),
                builder.types().array(type, column.size()));
        table.setLinkage(Linkage.PRIVATE);
        table.setConstant(true);
        table.setUnnamedAddress(Global.UnnamedAddress.GLOBAL);
        table.setAlignment(alignment);
        table.setInitializer(Constants.aggregate(
                table.valueType(), column.stream().map(Constant.class::cast).toList()));
        return builder.load(type, builder.gep(type, Flags.INBOUNDS, table.symbol(), row), alignment);
    }
}
