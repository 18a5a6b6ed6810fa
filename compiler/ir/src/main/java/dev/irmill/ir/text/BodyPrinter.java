package dev.irmill.ir.text;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.ConventionNames;
import java.util.List;

/** Prints a function's blocks and instructions. */
final class BodyPrinter {
    private final Output out;
    private final DataLayout layout;
    private final TypePrinter types;
    private final ValuePrinter values;
    private final MetadataPrinter metadata;

    BodyPrinter(Output out, DataLayout layout, TypePrinter types, ValuePrinter values, MetadataPrinter metadata) {
        this.out = out;
        this.layout = layout;
        this.types = types;
        this.values = values;
        this.metadata = metadata;
    }

    void print(Function function) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            if (!block.isEntry()) {
                out.put('\n');
            }
            if (!block.isEntry() || block.name() != null) {
                values.printBlock(block).put(':').put('\n');
            }
            for (Instruction at = block.first(); at != null; at = at.next()) {
                printLine(at);
            }
        }
    }

    private void printLine(Instruction instruction) {
        List<DebugRecord> records = instruction.debugRecords();
        for (int i = 0; i < records.size(); i++) {
            out.put("    #dbg_").put(records.get(i).kind()).put('(');
            metadata.printList(records.get(i).operands());
            out.put(")\n");
        }
        out.put(' ').put(' ');
        if (!instruction.type().isVoid()) {
            values.print(instruction).put(' ').put('=').put(' ');
        }
        printOperation(instruction);
        MetadataNode location = instruction.location();
        if (location != null) {
            out.put(", !dbg ");
            metadata.print(location);
        }
        metadata.printAttachments(instruction.metadata(), ", ");
        out.put('\n');
    }

    private void printOperation(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.CALL) {
            printIf(instruction, Flags.TAIL, "tail ");
            printIf(instruction, Flags.MUST_TAIL, "musttail ");
            printIf(instruction, Flags.NO_TAIL, "notail ");
        }
        out.put(opcode.keyword());
        values.printFlags(instruction.flags() & Flags.OPTIONAL & ~Flags.TAIL);
        switch (opcode) {
            case LOAD, STORE, CMPXCHG, ATOMIC_RMW -> printAccess(instruction);
            case CALL, INVOKE, CALL_BR -> printCall(instruction);
            case ALLOCA -> printAlloca(instruction);
            case GEP -> {
                out.put(' ');
                types.print(instruction.sourceType()).put(',');
                printOperands(instruction);
            }
            case BR, COND_BR -> {
                printOperands(instruction);
                out.put(opcode == Opcode.BR ? " " : ", ");
                printSuccessors(instruction, 0, instruction.successorCount());
            }
            case PHI -> printPhi(instruction);
            case ICMP, FCMP -> {
                out.put(' ').put(instruction.predicate().keyword());
                printPair(instruction);
            }
            default -> {
                if (opcode.isBinary()) {
                    printPair(instruction);
                } else if (opcode.isCast()) {
                    printOperands(instruction);
                    out.put(" to ");
                    types.print(instruction.type());
                } else {
                    printRarer(instruction);
                }
            }
        }
    }

    private void printIf(Instruction instruction, int flag, String text) {
        if (instruction.has(flag)) {
            out.put(text);
        }
    }

    private void printPair(Instruction instruction) {
        out.put(' ');
        values.printTyped(instruction.operand(0)).comma();
        values.print(instruction.operand(1));
    }

    /** Prints all operands with their types, after a space. */
    private void printOperands(Instruction instruction) {
        if (instruction.operandCount() > 0) {
            out.put(' ');
            printOperands(instruction, 0, instruction.operandCount(), Attributes.EMPTY);
        }
    }

    private void printOperands(Instruction instruction, int from, int to, Attributes attributes) {
        for (int i = from; i < to; i++) {
            if (i > from) {
                out.comma();
            }
            Value operand = instruction.operand(i);
            types.print(operand.type());
            types.print(attributes.parameter(i));
            out.put(' ');
            if (operand instanceof MetadataValue wrapped) {
                metadata.print(wrapped.metadata());
            } else {
                values.print(operand);
            }
        }
    }

    private void printSuccessors(Instruction instruction, int from, int to) {
        for (int i = from; i < to; i++) {
            if (i > from) {
                out.comma();
            }
            values.printLabel(instruction.successor(i));
        }
    }

    private void printPhi(Instruction phi) {
        out.put(' ');
        types.print(phi.type());
        for (int i = 0; i < phi.operandCount(); i++) {
            out.put(i == 0 ? " [ " : ", [ ");
            values.print(phi.operand(i)).put(", %");
            values.printBlock(phi.incomingBlock(i)).put(" ]");
        }
    }

    private void printAlloca(Instruction alloca) {
        printIf(alloca, Flags.INALLOCA, " inalloca");
        printIf(alloca, Flags.SWIFTERROR, " swifterror");
        out.put(' ');
        types.print(alloca.sourceType());
        if (!(alloca.operand(0) instanceof ConstantInt count && count.isOne() && count.width() == Integer.SIZE)) {
            out.put(',');
            printOperands(alloca);
        }
        out.put(", align ").number(alloca.alignment());
        int space = ((PointerType) alloca.type()).addressSpace();
        if (space != 0) {
            out.put(", addrspace(").number(space).put(')');
        }
    }

    private void printAccess(Instruction access) {
        Opcode opcode = access.opcode();
        Atomicity atomicity = access.atomicity();
        boolean atomic = atomicity.ordering() != Ordering.NOT_ATOMIC;
        if (atomic && (opcode == Opcode.LOAD || opcode == Opcode.STORE)) {
            out.put(" atomic");
        }
        printIf(access, Flags.WEAK, " weak");
        printIf(access, Flags.VOLATILE, " volatile");
        if (opcode == Opcode.LOAD) {
            out.put(' ');
            types.print(access.type()).put(',');
        } else if (opcode == Opcode.ATOMIC_RMW) {
            out.put(' ').put(Keyword.spell(atomicity.operation()));
        }
        printOperands(access);
        if (atomic) {
            printAtomicity(atomicity);
        }
        out.put(", align ").number(access.alignment());
    }

    private void printAtomicity(Atomicity atomicity) {
        if (!atomicity.scope().isEmpty()) {
            out.put(" syncscope(").quoted(atomicity.scope()).put(')');
        }
        out.put(' ').put(Keyword.spell(atomicity.ordering()));
        if (atomicity.failureOrdering() != Ordering.NOT_ATOMIC) {
            out.put(' ').put(Keyword.spell(atomicity.failureOrdering()));
        }
    }

    private void printCall(Instruction call) {
        CallSite site = call.callSite();
        FunctionType type = site.type();
        if (site.callingConvention() != CallingConventions.C) {
            out.put(' ').put(ConventionNames.spelling(site.callingConvention()));
        }
        types.print(site.attributes().result());
        if (call.callee().type() instanceof PointerType pointer
                && (pointer.addressSpace() != 0 || layout.programAddressSpace() != 0)) {
            out.put(" addrspace(").number(pointer.addressSpace()).put(')');
        }
        out.put(' ');
        types.print(type.isVarArgs() ? type : type.result()).put(' ');
        values.print(call.callee()).put('(');
        int argumentCount = call.argumentCount();
        printOperands(call, 0, argumentCount, site.attributes());
        if (call.has(Flags.MUST_TAIL) && call.function().type().isVarArgs()) {
            out.put(argumentCount == 0 ? "..." : ", ...");
        }
        out.put(')');
        types.printGroupOf(site.attributes().function());
        if (!site.bundles().isEmpty()) {
            printBundles(call);
        }
        if (call.opcode() != Opcode.CALL) {
            boolean invoke = call.opcode() == Opcode.INVOKE;
            out.put("\n          to ");
            values.printLabel(call.successor(0)).put(invoke ? " unwind " : " [");
            printSuccessors(call, 1, call.successorCount());
            out.put(invoke ? "" : "]");
        }
    }

    private void printBundles(Instruction call) {
        int next = call.argumentCount();
        String separator = " [ ";
        for (CallSite.Bundle bundle : call.callSite().bundles()) {
            out.put(separator).quoted(bundle.tag()).put('(');
            printOperands(call, next, next + bundle.operandCount(), Attributes.EMPTY);
            out.put(')');
            next += bundle.operandCount();
            separator = ", ";
        }
        out.put(" ]");
    }

    private void printRarer(Instruction instruction) {
        switch (instruction.opcode()) {
            case RET -> {
                out.put(instruction.operandCount() == 0 ? " void" : "");
                printOperands(instruction);
            }
            case SWITCH -> printSwitch(instruction);
            case INDIRECT_BR -> {
                printOperands(instruction);
                out.put(", [");
                printSuccessors(instruction, 0, instruction.successorCount());
                out.put(']');
            }
            case EXTRACT_VALUE, INSERT_VALUE -> {
                printOperands(instruction);
                instruction.indices().forEach(index -> out.comma().number(index));
            }
            case VA_ARG -> {
                printOperands(instruction);
                out.comma();
                types.print(instruction.type());
            }
            case FENCE -> printAtomicity(instruction.atomicity());
            case LANDING_PAD -> printLandingPad(instruction);
            case CATCH_SWITCH, CATCH_PAD, CLEANUP_PAD, CATCH_RET, CLEANUP_RET -> printFunclet(instruction);
            default -> printOperands(instruction);
        }
    }

    private void printSwitch(Instruction instruction) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            out.put(i == 0 ? " " : "    ");
            values.printTyped(instruction.operand(i)).comma();
            values.printLabel(instruction.successor(i)).put(i == 0 ? " [\n" : "\n");
        }
        out.put("  ]");
    }

    private void printLandingPad(Instruction pad) {
        out.put(' ');
        types.print(pad.type());
        printIf(pad, Flags.CLEANUP, "\n          cleanup");
        for (int i = 0; i < pad.operandCount(); i++) {
            out.put(pad.operand(i).type() instanceof ArrayType ? "\n          filter " : "\n          catch ");
            values.printTyped(pad.operand(i));
        }
    }

    private void printFunclet(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        out.put(opcode.isExceptionPad() ? " within " : " from ");
        values.print(instruction.operand(0));
        switch (opcode) {
            case CATCH_SWITCH -> {
                int handlers = instruction.successorCount() - (instruction.has(Flags.HAS_UNWIND_BLOCK) ? 1 : 0);
                out.put(" [");
                printSuccessors(instruction, 0, handlers);
                out.put(']');
                printUnwindTarget(instruction, handlers);
            }
            case CLEANUP_RET -> printUnwindTarget(instruction, 0);
            case CATCH_RET -> {
                out.put(" to ");
                values.printLabel(instruction.successor(0));
            }
            default -> {
                out.put(" [");
                printOperands(instruction, 1, instruction.operandCount(), Attributes.EMPTY);
                out.put(']');
            }
        }
    }

    private void printUnwindTarget(Instruction instruction, int index) {
        out.put(index < instruction.successorCount() ? " unwind " : " unwind to caller");
        printSuccessors(instruction, index, instruction.successorCount());
    }
}
