package dev.irmill.ir.bitcode;

import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.ConventionNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads calls. Those that are written alike share one {@link CallSite}. */
final class CallReader {
    // The bits of a call's marks. Its calling convention stands above the lowest.
    private static final int TAIL = 1;
    private static final int MUST_TAIL = 1 << 14;
    private static final int NO_TAIL = 1 << 16;
    private static final int HAS_FAST_MATH = 1 << 17;

    /** In a bundle, this stands before an operand that is metadata. */
    private static final long METADATA_OPERAND = 0x8000_0000L;

    private static final Block[] NO_BLOCKS = {};

    private final Fields fields;
    private final Tables tables;
    private final Operands operands;
    private final Map<CallSite, CallSite> sites = new HashMap<>();
    private final List<Value> arguments = new ArrayList<>();

    // The bundles for the next call.
    private final List<CallSite.Bundle> bundles = new ArrayList<>();
    private final List<Value> bundleOperands = new ArrayList<>();

    CallReader(Fields fields, Tables tables, Operands operands) {
        this.fields = fields;
        this.tables = tables;
        this.operands = operands;
    }

    void readBundle() {
        String tag = fields.takeFrom(tables.bundleTags(), "bundle tag");
        int first = bundleOperands.size();
        while (fields.hasMore()) {
            if (fields.peek() == METADATA_OPERAND) {
                fields.take();
                bundleOperands.add(operands.value(tables.module().types().metadata()));
            } else {
                bundleOperands.add(operands.value());
            }
        }
        bundles.add(new CallSite.Bundle(tag, bundleOperands.size() - first));
    }

    boolean hasUnusedBundles() {
        return !bundles.isEmpty();
    }

    Instruction readCall() {
        long attributes = fields.take();
        long marks = fields.take();
        int flags = (marks & HAS_FAST_MATH) != 0 ? Operators.flags(Opcode.CALL, fields.take()) : 0;
        if ((marks & NO_TAIL) != 0) {
            flags |= Flags.NO_TAIL;
        } else if ((marks & MUST_TAIL) != 0) {
            flags |= Flags.MUST_TAIL;
        } else if ((marks & TAIL) != 0) {
            flags |= Flags.TAIL;
        }
        Instruction call = finish(Opcode.CALL, attributes, marks >>> 1, NO_BLOCKS);
        call.setFlags(flags);
        return call;
    }

    Instruction readInvoke() {
        return finish(Opcode.INVOKE, fields.take(), fields.take(), operands.block(), operands.block());
    }

    Instruction readCallBr() {
        long attributes = fields.take();
        long marks = fields.take();
        List<Block> targets = new ArrayList<>(List.of(operands.block()));
        operands.blocks(targets, fields.take());
        return finish(Opcode.CALL_BR, attributes, marks >>> 1, targets.toArray(NO_BLOCKS));
    }

    private Instruction finish(Opcode opcode, long attributeList, long convention, Block... successors) {
        FunctionType type = tables.types().takeFunction(fields);
        Value callee = operands.value();
        arguments.clear();
        for (int i = 0; i < type.parameters().size(); i++) {
            arguments.add(operands.value(type.parameters().get(i)));
        }
        while (fields.hasMore()) {
            arguments.add(operands.value());
        }
        Attributes attributes = tables.attributes().get(attributeList, arguments.size());
        CallSite site =
                new CallSite(type, (int) convention & ConventionNames.LARGEST, attributes, List.copyOf(bundles));
        arguments.addAll(bundleOperands);
        bundles.clear();
        bundleOperands.clear();
        return Instructions.call(
                opcode, Objects.requireNonNullElse(sites.putIfAbsent(site, site), site), callee, arguments, successors);
    }
}
