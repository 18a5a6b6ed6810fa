package dev.irmill.ir.upgrade;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.IntrinsicSignature;
import dev.irmill.ir.schema.TypeRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives intrinsics their present names and signatures, declares those that are only called, and turns calls of
 * {@code llvm.dbg.*} into debug records. New declarations go to the end of the module, as they do in LLVM.
 */
final class IntrinsicUpgrades {
    private static final Map<String, String> RENAMED = Map.of(
            "llvm.experimental.vector.reduce.v2.", "llvm.vector.reduce.",
            "llvm.experimental.vector.reduce.", "llvm.vector.reduce.",
            "llvm.experimental.vector.extract.v", "llvm.vector.extract.v",
            "llvm.experimental.vector.extract.nxv", "llvm.vector.extract.nxv",
            "llvm.experimental.vector.insert.", "llvm.vector.insert.",
            "llvm.experimental.vector.reverse.", "llvm.vector.reverse.",
            "llvm.invariant.group.barrier", "llvm.launder.invariant.group",
            "llvm.flt.rounds", "llvm.get.rounding");

    private static final Set<String> DEBUG_INTRINSICS =
            Set.of("llvm.dbg.value", "llvm.dbg.declare", "llvm.dbg.addr", "llvm.dbg.assign", "llvm.dbg.label");

    /**
     * The arguments of a call that is being rewritten. Their only attributes are the alignments that were arguments.
     */
    private static final class Arguments {
        final List<Value> values = new ArrayList<>();
        final List<AttributeSet> attributes = new ArrayList<>();

        void add(Value value) {
            values.add(value);
            attributes.add(AttributeSet.EMPTY);
        }

        Value remove(int index) {
            attributes.remove(index);
            return values.remove(index);
        }

        void align(int index, Value bytes) {
            if (!(bytes instanceof ConstantInt number)) {
                throw CompileException.invalid("an intrinsic's alignment must be a number");
            }
            if (!number.isZero()) {
                String alignment = Long.toString(TypeRules.alignment(number.unsigned()));
                attributes.set(index, attributes.get(index).with(Attribute.of(Attr.ALIGN, alignment)));
            }
        }
    }

    private final IrModule module;

    /** The calls of each intrinsic that needs work. */
    private final Map<Symbol, List<Instruction>> calls = new LinkedHashMap<>();

    IntrinsicUpgrades(IrModule module) {
        this.module = module;
    }

    void run(boolean someAreUndeclared) {
        Set<Function> old = new LinkedHashSet<>();
        for (Function function : module.functions()) {
            if (function.intrinsic() != Intrinsic.NONE && function.isDeclaration() && isOld(function)) {
                old.add(function);
                calls.put(function.symbol(), new ArrayList<>());
            }
        }
        if (old.isEmpty() && !someAreUndeclared) {
            return;
        }
        module.definitions().forEach(function -> function.blocks().forEach(this::scan));
        List<Symbol> undeclared = new ArrayList<>(calls.keySet());
        undeclared.removeIf(Symbol::isBound);
        undeclared.sort((a, b) -> a.toString().compareTo(b.toString()));
        module.remove(old);
        for (Symbol symbol : undeclared) {
            Collections.reverse(Objects.requireNonNull(calls.get(symbol)));
            rewriteCalls(symbol, null);
        }
        for (Function function : old) {
            rewriteCalls(function.symbol(), function);
        }
    }

    private boolean isOld(Function function) {
        String name = function.name();
        IntrinsicSignature signature = IntrinsicSignature.of(function.intrinsic(), name);
        if (signature == null) {
            return DEBUG_INTRINSICS.contains(name) || !renamed(name).equals(name);
        }
        String present = signature.nameFor(function.type());
        return present == null ? hasOldSignature(function.intrinsic(), function.type()) : !present.equals(name);
    }

    private static String renamed(String name) {
        String longest = "";
        for (String prefix : RENAMED.keySet()) {
            if (name.startsWith(prefix) && prefix.length() > longest.length()) {
                longest = prefix;
            }
        }
        return RENAMED.getOrDefault(longest, "") + name.substring(longest.length());
    }

    private static boolean hasOldSignature(Intrinsic intrinsic, FunctionType type) {
        int count = type.parameters().size();
        return switch (intrinsic) {
            case CTLZ, CTTZ -> count == 1;
            case LIFETIME_START, LIFETIME_END -> count == 2;
            case OBJECTSIZE -> count == 2 || count == 3;
            case MASKED_LOAD, MASKED_STORE, MASKED_GATHER, MASKED_SCATTER -> count == 4;
            case VAR_ANNOTATION, PTR_ANNOTATION -> count == 4;
            case MEMCPY, MEMMOVE, MEMSET -> count == 5;
            default -> false;
        };
    }

    /** Collects the calls that need work, and turns the debug intrinsics' into records on the way. */
    private void scan(Block block) {
        List<DebugRecord> records = new ArrayList<>();
        for (Instruction at : block) {
            if (at.opcode().isCall() && at.callee() instanceof Symbol symbol) {
                boolean needsWork = !symbol.isBound() || calls.containsKey(symbol);
                if (needsWork && at.is(Opcode.CALL) && DEBUG_INTRINSICS.contains(nameOf(symbol))) {
                    records.addAll(at.debugRecords());
                    addRecord(at, nameOf(symbol), records);
                    at.erase();
                    continue;
                }
                if (needsWork) {
                    calls.computeIfAbsent(symbol, unused -> new ArrayList<>()).add(at);
                }
            }
            if (!records.isEmpty()) {
                records.addAll(at.debugRecords());
                at.setDebugRecords(List.copyOf(records));
                records.clear();
            }
        }
    }

    private static String nameOf(Symbol symbol) {
        return Objects.requireNonNullElse(symbol.name(), "");
    }

    /** A call with no location, or of a form that no record has, is dropped: it only described a variable. */
    private static void addRecord(Instruction call, String name, List<DebugRecord> records) {
        String kind = name.substring("llvm.dbg.".length());
        List<Metadata> operands = new ArrayList<>();
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.operand(i) instanceof MetadataValue wrapped) {
                operands.add(wrapped.metadata());
            } else if (!(call.operand(i) instanceof Constant offset && offset.isZero())) {
                return;
            }
        }
        MetadataNode location = call.location();
        boolean described = kind.equals("label")
                || (operands.size() >= 3
                        && operands.get(1) instanceof MetadataNode
                        && operands.get(2) instanceof MetadataNode);
        if (location != null && described && !kind.equals("addr")) {
            operands.add(location);
            records.add(new DebugRecord(kind, operands));
        }
    }

    private void rewriteCalls(Symbol symbol, @Nullable Function declaration) {
        String name = renamed(nameOf(symbol));
        if (DEBUG_INTRINSICS.contains(name)) {
            return;
        }
        Intrinsic intrinsic = Intrinsic.named(name);
        Map<FunctionType, Symbol> declared = new HashMap<>();
        List<Instruction> found = calls.getOrDefault(symbol, List.of());
        if (found.isEmpty() && declaration != null) {
            // An unused declaration is upgraded through a call that stands nowhere.
            List<Value> nothing = new ArrayList<>();
            declaration.type().parameters().forEach(type -> nothing.add(type.zero()));
            found = List.of(Instructions.call(CallSite.of(declaration.type()), symbol, nothing));
        }
        for (Instruction call : found) {
            FunctionType written = call.callSite().type();
            boolean fits = written.isVarArgs() || written.parameters().size() == call.argumentCount();
            if (!fits || (declaration != null && declaration.type() != written)) {
                throw CompileException.invalid(symbol + " is called with another signature than its own");
            }
            Arguments arguments = argumentsOf(call);
            FunctionType type = written;
            if (hasOldSignature(intrinsic, written) && !written.isVarArgs()) {
                if (!upgradeArguments(intrinsic, call, arguments)) {
                    erase(call);
                    continue;
                }
                type = module.types().function(written.result(), typesOf(arguments.values), false);
            }
            Symbol callee = declared.computeIfAbsent(type, present -> declare(intrinsic, name, present, declaration));
            if (!call.isErased()) {
                replace(call, callee, type, arguments);
            }
        }
    }

    private static List<Type> typesOf(List<Value> values) {
        List<Type> types = new ArrayList<>();
        values.forEach(value -> types.add(value.type()));
        return types;
    }

    private static Arguments argumentsOf(Instruction call) {
        Arguments arguments = new Arguments();
        for (int i = 0; i < call.argumentCount(); i++) {
            arguments.values.add(call.operand(i));
            arguments.attributes.add(AttributeSet.EMPTY);
        }
        return arguments;
    }

    /** Returns false if the call has no present form and no effect. */
    private boolean upgradeArguments(Intrinsic intrinsic, Instruction call, Arguments arguments) {
        List<Value> values = arguments.values;
        switch (intrinsic) {
            case LIFETIME_START, LIFETIME_END -> {
                arguments.remove(0);
                values.set(0, stripCasts(values.get(0)));
                return values.get(0).is(Opcode.ALLOCA)
                        || call.isErased()
                        || !call.type().isVoid();
            }
            case MASKED_LOAD, MASKED_GATHER -> alignMasked(arguments, 0, call.type());
            case MASKED_STORE, MASKED_SCATTER ->
                alignMasked(arguments, 1, values.get(0).type());
            case MEMCPY, MEMMOVE, MEMSET -> {
                Value alignment = arguments.remove(3);
                arguments.align(0, alignment);
                if (intrinsic != Intrinsic.MEMSET) {
                    arguments.align(1, alignment);
                }
            }
            case VAR_ANNOTATION, PTR_ANNOTATION ->
                arguments.add(values.get(1).type().zero());
            default -> {
                do {
                    arguments.add(module.types().bool(false));
                } while (intrinsic == Intrinsic.OBJECTSIZE && values.size() < 4);
            }
        }
        return true;
    }

    /** For a gather or a scatter, an alignment of 0 meant that of a lane. */
    private void alignMasked(Arguments arguments, int pointer, Type data) {
        Value alignment = arguments.remove(pointer + 1);
        boolean perLane = arguments.values.get(pointer).type().isVector() && data.isVector();
        if (perLane && alignment instanceof ConstantInt number && number.isZero()) {
            alignment = module.types().i64().constant(module.layout().abiAlignment(data.scalar()));
        }
        arguments.align(pointer, alignment);
    }

    /** In unreachable code, casts can form a cycle, so the steps are counted. */
    private static Value stripCasts(Value pointer) {
        Value at = pointer;
        for (int steps = 0; steps < 64 && at instanceof Instruction step && keepsAddress(step); steps++) {
            at = step.operand(0);
        }
        return at;
    }

    private static boolean keepsAddress(Instruction step) {
        boolean keeps = step.is(Opcode.BITCAST) || step.is(Opcode.ADDRSPACECAST) || step.is(Opcode.GEP);
        for (int i = 1; keeps && i < step.operandCount(); i++) {
            keeps = step.operand(i) instanceof ConstantInt index && index.isZero();
        }
        return keeps;
    }

    private Symbol declare(Intrinsic intrinsic, String name, FunctionType type, @Nullable Function old) {
        IntrinsicSignature signature = IntrinsicSignature.of(intrinsic, name);
        String present = Objects.requireNonNullElse(signature == null ? null : signature.nameFor(type), name);
        Symbol symbol = module.findSymbol(present);
        if (symbol != null
                && signature == null
                && old == null
                && symbol.global().valueType() != type) {
            // Which types belong in the name is not known here. LLVM corrects any name that starts as it should.
            present = name + "." + Intrinsic.mangle(module.types().struct(TypeRules.partsOf(type), false));
            symbol = module.findSymbol(present);
        }
        if (symbol == null) {
            Function function = module.addFunction(present, type);
            if (old != null) {
                Attributes kept = old.attributes();
                function.setAttributes(old.type() == type ? kept : Attributes.EMPTY.withFunction(kept.function()));
            }
            return function.symbol();
        }

        return symbol;
    }

    private static void replace(Instruction call, Symbol callee, FunctionType type, Arguments arguments) {
        CallSite site = call.callSite();
        if (type == site.type() || !call.is(Opcode.CALL)) {
            call.setOperand(call.operandCount() - 1, callee);
            return;
        }
        Attributes attributes = new Attributes(AttributeSet.EMPTY, AttributeSet.EMPTY, arguments.attributes);
        CallSite present = new CallSite(type, site.callingConvention(), attributes, List.of());
        Instruction made = Instructions.call(present, callee, arguments.values).insertBefore(call);

        made.setName(call.name());
        made.setMetadata(call.metadata());
        made.setLocation(call.location());
        made.setDebugRecords(call.debugRecords());
        call.replaceWith(made);
    }

    private static void erase(Instruction call) {
        Instruction next = call.next();
        if (next != null) {
            List<DebugRecord> records = new ArrayList<>(call.debugRecords());
            records.addAll(next.debugRecords());
            next.setDebugRecords(List.copyOf(records));
            call.erase();
        }
    }
}
