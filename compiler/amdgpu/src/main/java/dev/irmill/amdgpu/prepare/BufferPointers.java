package dev.irmill.amdgpu.prepare;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.UseLists;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Takes buffer pointers apart. One of address space 8 is a resource of four words; one of address space 7 is that and
 * an offset. Accesses through them become the intrinsics that take those parts. What is left is refused by its type.
 */
public final class BufferPointers {
    private static final int FAT_POINTER = 7;
    private static final int RESOURCE = 8;
    private static final Pattern WITH_POINTER =
            Pattern.compile("(llvm\\.amdgcn\\.(?:raw|struct))\\.ptr(\\.buffer\\.(load|store)\\..*)");

    private record Parts(Value resource, Value offset) {}

    private final Function function;
    private final Refusals refusals;
    private final Types types;
    private final Type words;
    private final IrBuilder builder;
    private final Map<Instruction, Parts> parts = new LinkedHashMap<>();

    private BufferPointers(Function function, Refusals refusals) {
        this.refusals = refusals;
        this.function = function;
        this.types = function.types();
        this.words = types.vector(types.i32(), 4);
        this.builder = IrBuilder.exact(function.module());
    }

    public static void split(Function function, Refusals refusals) {
        CfgEdits.removeUnreachable(function);
        BufferPointers pass = new BufferPointers(function, refusals);
        List<Block> order = new ArrayList<>();
        for (Block block : new Dominators(function).reversePostOrder()) {
            order.add(block);
        }
        for (Block block : order) {
            for (Instruction at : block) {
                if (isBufferPointer(at)) {
                    pass.parts.put(at, pass.takeApart(at));
                }
            }
        }
        pass.parts.forEach(pass::feedPhi);
        for (Block block : order) {
            for (Instruction at : block) {
                pass.rewriteUse(at);
            }
        }
        if (!pass.parts.isEmpty()) {
            pass.removeUnused();
        }
    }

    private static boolean isBufferPointer(Value value) {
        return value.type() instanceof PointerType pointer
                && (pointer.addressSpace() == FAT_POINTER || pointer.addressSpace() == RESOURCE);
    }

    private Parts partsOf(Value pointer) {
        Parts known = pointer instanceof Instruction instruction ? parts.get(instruction) : null;
        if (known != null) {
            return known;
        }
        boolean blank = pointer instanceof Constant constant && (constant.isZero() || constant.isUndefOrPoison());
        return blank ? blank() : refused(pointer);
    }

    /** Nothing tells the parts of such a pointer. */
    private Parts refused(Value pointer) {
        refusals.add("the type " + pointer.type(), function, "");
        return blank();
    }

    private Parts blank() {
        return new Parts(words.zero(), types.i32().zero());
    }

    private Parts takeApart(Instruction pointer) {

        builder.before(pointer);
        Value zero = types.i32().zero();
        boolean resource = ((PointerType) pointer.type()).addressSpace() == RESOURCE;
        Function callee = pointer.calledFunction();
        GepOffset step =
                pointer.is(Opcode.GEP) ? GepOffset.of(pointer, function.module().layout()) : null;
        if (pointer.is(Opcode.PHI)) {
            return new Parts(builder.phi(words), builder.phi(types.i32()));
        }
        if (pointer.is(Opcode.SELECT)) {
            Parts ifTrue = partsOf(pointer.operand(1));
            Parts ifFalse = partsOf(pointer.operand(2));
            return new Parts(
                    choose(pointer, ifTrue.resource, ifFalse.resource), choose(pointer, ifTrue.offset, ifFalse.offset));
        }
        if (step != null && !resource) {
            return advance(partsOf(pointer.operand(0)), step);
        }
        if (pointer.is(Opcode.ADDRSPACECAST) && !resource && isBufferPointer(pointer.operand(0))) {
            return partsOf(pointer.operand(0));
        }
        if (pointer.is(Opcode.LOAD) && resource && pointer.isSimpleAccess()) {
            return new Parts(builder.load(words, pointer.pointer(), pointer.alignment()), zero);
        }
        if (pointer.is(Opcode.INTTOPTR) && resource) {
            return new Parts(
                    builder.reinterpret(builder.resize(pointer.operand(0), types.integer(128), false), words), zero);
        }
        boolean made = callee != null && callee.name().startsWith("llvm.amdgcn.make.buffer.rsrc");
        return made ? new Parts(describe(pointer), zero) : refused(pointer);
    }

    private Value choose(Instruction select, Value ifTrue, Value ifFalse) {
        return ifTrue == ifFalse ? ifTrue : builder.select(select.operand(0), ifTrue, ifFalse);
    }

    private Parts advance(Parts base, GepOffset step) {
        Value offset = builder.binary(Opcode.ADD, base.offset, step.constant());
        for (GepOffset.Term term : step.terms()) {
            offset = builder.binary(
                    Opcode.ADD,
                    offset,
                    builder.binary(Opcode.MUL, builder.resize(term.index(), types.i32(), true), term.scale()));
        }
        return new Parts(base.resource, offset);
    }

    /** A resource has 48 bits of address, a stride, the number of records, and flags. */
    private Value describe(Instruction call) {
        Value address =
                builder.binary(Opcode.AND, builder.cast(Opcode.PTRTOINT, call.operand(0), types.i64()), (1L << 48) - 1);
        Value both = builder.binary(
                Opcode.OR,
                address,
                builder.binary(Opcode.SHL, builder.resize(call.operand(1), types.i64(), false), 48));
        List<Value> fields =
                List.of(both, builder.binary(Opcode.LSHR, both, Integer.SIZE), call.operand(2), call.operand(3));
        Value resource = words.poison();
        for (int i = 0; i < fields.size(); i++) {
            resource = builder.insertElement(resource, builder.resize(fields.get(i), types.i32(), false), i);
        }
        return resource;
    }

    private void feedPhi(Instruction pointer, Parts own) {
        if (!pointer.is(Opcode.PHI)) {
            return;
        }
        for (int i = 0; i < pointer.operandCount(); i++) {
            Block source = pointer.incomingBlock(i);
            Parts incoming = partsOf(pointer.operand(i));
            ((Instruction) own.resource).addIncoming(incoming.resource, source);
            ((Instruction) own.offset).addIncoming(incoming.offset, source);
        }
    }

    private void rewriteUse(Instruction user) {
        Function callee = user.calledFunction();
        Matcher name = callee == null ? null : WITH_POINTER.matcher(callee.name());
        if (name != null && name.matches()) {
            Value[] arguments = new Value[user.argumentCount()];
            Arrays.setAll(
                    arguments,
                    i -> isBufferPointer(user.operand(i)) ? partsOf(user.operand(i)).resource : user.operand(i));
            replace(user, name.group(1) + name.group(2), arguments);
        } else if ((user.is(Opcode.LOAD) || user.is(Opcode.STORE))
                && isBufferPointer(user.pointer())
                && user.isSimpleAccess()) {
            rewriteAccess(user);
        }
    }

    private void rewriteAccess(Instruction access) {
        Type type = access.accessType();
        if (!type.scalar().isInt() && !type.scalar().isFloat()) {
            return;
        }
        Parts address = partsOf(access.pointer());
        Value zero = types.i32().zero();
        String suffix = (type.isVector() ? "v" + type.elementCount() : "")
                + (type.scalar().isInt() ? "i" : type.scalar().toString().equals("bfloat") ? "bf" : "f")
                + type.scalarBits();
        if (access.is(Opcode.LOAD)) {
            replace(access, "llvm.amdgcn.raw.buffer.load." + suffix, address.resource, address.offset, zero, zero);
        } else {
            replace(
                    access,
                    "llvm.amdgcn.raw.buffer.store." + suffix,
                    access.operand(0),
                    address.resource,
                    address.offset,
                    zero,
                    zero);
        }
    }

    private void replace(Instruction user, String name, Value... arguments) {
        Value call = builder.before(user).call(name, user.type(), arguments);
        if (user.type().isVoid()) {
            user.erase();
        } else {
            user.replaceWith(call);
        }
    }

    /** Removes the pointers that only other such pointers use, and the phis of resources that never change. */
    private void removeUnused() {
        UseLists users = new UseLists(function);
        Set<Instruction> unused = new LinkedHashSet<>(parts.keySet());
        for (boolean changed = true; changed; ) {
            changed = unused.removeIf(pointer ->
                    IntStream.range(0, users.count(pointer)).anyMatch(i -> !unused.contains(users.user(pointer, i))));
        }
        unused.forEach(pointer -> pointer.replaceWith(pointer.type().poison()));
        for (Parts own : parts.values()) {
            if (own.resource instanceof Instruction phi && phi.is(Opcode.PHI) && !phi.isErased()) {
                List<Value> others = IntStream.range(0, phi.operandCount())
                        .mapToObj(phi::operand)
                        .filter(value -> value != phi)
                        .distinct()
                        .toList();
                if (others.size() == 1) {
                    phi.replaceWith(others.get(0));
                }
            }
        }
    }
}
