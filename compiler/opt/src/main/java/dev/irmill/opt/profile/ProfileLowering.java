package dev.irmill.opt.profile;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.EvaluatingFolder;
import dev.irmill.opt.memory.Captures;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code instrprof} pass: turns the profile intrinsics into counters, and lists the functions' names. */
public final class ProfileLowering {
    /** The names of the functions that have coverage records and no code. */
    private static final String UNUSED_NAMES = "__llvm_coverage_names";

    private static final String USED = "llvm.used";
    private static final int NAME_SEPARATOR = 1;
    private static final int SIZE_KIND = 1;

    private final IrModule module;
    private final Types types;
    private final IrBuilder builder;
    private final Map<GlobalVariable, FunctionProfile> profiles = new LinkedHashMap<>();
    private final Map<FunctionProfile, FunctionProfile.Storage> storage = new LinkedHashMap<>();

    private ProfileLowering(IrModule module) {
        this.module = module;
        this.types = module.types();
        this.builder = new IrBuilder(module, new EvaluatingFolder());
    }

    public static boolean concerns(IrModule module) {
        return module.declares(IntrinsicTrait.PROFILE) || module.findSymbol(UNUSED_NAMES) != null;
    }

    public static void run(IrModule module, ModuleContext context) {
        ProfileLowering pass = new ProfileLowering(module);
        for (Function function : module.definitions()) {
            function.callsOf(IntrinsicTrait.PROFILE)
                    .forEach(call -> pass.profileOf(call).note(call));
        }
        pass.profiles.values().forEach(profile -> pass.storage.put(profile, profile.define()));
        for (Function function : module.definitions()) {
            context.change(function, pass::lowerAll);
        }
        Set<GlobalVariable> names = new LinkedHashSet<>(pass.profiles.keySet());
        pass.takeList(UNUSED_NAMES).forEach(name -> names.add(nameVariable(name)));
        if (!names.isEmpty()) {
            pass.retain(pass.defineNames(names));
        }
    }

    private FunctionProfile profileOf(Instruction call) {
        if (call.argumentCount() < 2 || !(call.operand(1) instanceof ConstantInt hash)) {
            throw CompileException.invalid(call.callee() + " needs a name and a hash");
        }
        return profiles.computeIfAbsent(
                nameVariable(call.operand(0)), name -> new FunctionProfile(name, hash.signed()));
    }

    private static GlobalVariable nameVariable(Value address) {
        if (Captures.objectOf(address) instanceof Symbol symbol && symbol.global() instanceof GlobalVariable variable) {
            return variable;
        }
        throw CompileException.invalid("a profile's name must be a global string");
    }

    private boolean lowerAll(Function function, PassContext context) {
        List<Instruction> calls = function.callsOf(IntrinsicTrait.PROFILE);
        for (Instruction call : calls) {
            FunctionProfile profile = profileOf(call);
            FunctionProfile.Storage places = Objects.requireNonNull(storage.get(profile));
            builder.before(call);
            switch (call.intrinsic()) {
                case INSTRPROF_INCREMENT -> count(call, places, types.i64().constant(1));
                case INSTRPROF_INCREMENT_STEP -> count(call, places, call.operand(4));
                case INSTRPROF_COVER ->
                    builder.store(types.i8().zero(), builder.gep(types.i8(), 0, places.counters(), index(call)), 1);
                case INSTRPROF_MCDC_TVBITMAP_UPDATE -> setBit(call, places.bitmap());
                case INSTRPROF_VALUE_PROFILE -> recordValue(call, profile, places.record());
                default -> {}
            }
            call.erase();
            context.fired(Rewrite.LOWER_PROFILE_CALL);
        }
        return !calls.isEmpty();
    }

    private Value index(Instruction call) {
        return types.i64().constant(FunctionProfile.numberAt(call, 3));
    }

    private void count(Instruction call, FunctionProfile.Storage places, Value step) {
        Value counter = builder.gep(types.i64(), Flags.INBOUNDS, places.counters(), index(call));
        Value old = builder.load(types.i64(), counter, Long.BYTES);
        builder.store(builder.binary(Opcode.ADD, old, step), counter, Long.BYTES);
    }

    /** The arguments are [name, hash, the decision's first bit, the address of the outcome's number]. */
    private void setBit(Instruction call, @Nullable Symbol bitmap) {
        List<Type> expected = List.of(types.ptr(), types.i64(), types.i32(), types.ptr());
        if (bitmap == null || !call.callSite().type().parameters().equals(expected)) {
            throw CompileException.unsupported("MC/DC as it was before LLVM 19", call.function());
        }
        Value bit =
                builder.binary(Opcode.ADD, builder.load(types.i32(), call.operand(3), Integer.BYTES), call.operand(2));
        Value address = builder.gep(types.i8(), Flags.INBOUNDS, bitmap, builder.binary(Opcode.LSHR, bit, 3));
        Value place = builder.resize(builder.binary(Opcode.AND, bit, Byte.SIZE - 1), types.i8(), false);
        Value mask = builder.binary(Opcode.SHL, types.i8().constant(1), place);
        builder.store(builder.binary(Opcode.OR, builder.load(types.i8(), address, 1), mask), address, 1);
    }

    private void recordValue(Instruction call, FunctionProfile profile, Symbol record) {
        int kind = (int) FunctionProfile.numberAt(call, 3);
        Value site = types.i32().constant(profile.firstSiteOf(kind) + FunctionProfile.numberAt(call, 4));
        String name = kind == SIZE_KIND ? "__llvm_profile_instrument_memop" : "__llvm_profile_instrument_target";
        builder.call(name, types.voidType(), call.operand(2), record, site);
    }

    /** The section holds the text's length in LEB128, a zero for "not compressed", and the text. */
    private Symbol defineNames(Set<GlobalVariable> names) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (GlobalVariable name : names) {
            if (text.size() > 0) {
                text.write(NAME_SEPARATOR);
            }
            text.writeBytes(FunctionProfile.textOf(name));
            name.setLinkage(Linkage.PRIVATE);
            name.setVisibility(Global.Visibility.DEFAULT);
        }
        ByteArrayOutputStream section = new ByteArrayOutputStream();
        for (int rest = text.size(); rest > 0; rest >>>= 7) {
            section.write(rest > 0x7f ? rest | 0x80 : rest);
        }
        section.write(0);
        section.writeBytes(text.toByteArray());
        Constant contents = Constants.bytes(types, section.toByteArray());
        GlobalVariable variable = module.addVariable(module.freeName("__llvm_prf_nm"), contents.type());
        variable.setLinkage(Linkage.PRIVATE);
        variable.setConstant(true);
        variable.setSection("__llvm_prf_names");
        variable.setAlignment(1);
        variable.setInitializer(contents);
        return variable.symbol();
    }

    /** Nothing refers to the records and names: the run time finds them by their sections. */
    private void retain(Symbol names) {
        List<Constant> used = takeList(USED);
        storage.values().forEach(places -> used.add(places.record()));
        used.add(names);
        GlobalVariable list = module.addVariable(USED, types.array(types.ptr(), used.size()));
        list.setLinkage(Linkage.APPENDING);
        list.setSection("llvm.metadata");
        list.setInitializer(Constants.aggregate(list.valueType(), used));
    }

    /** Removes an array from the module, if it is there, and gives its elements. */
    private List<Constant> takeList(String name) {
        List<Constant> elements = new ArrayList<>();
        Symbol symbol = module.findSymbol(name);
        if (symbol != null) {
            if (symbol.global() instanceof GlobalVariable list
                    && list.initializer() instanceof ConstantAggregate array) {
                elements.addAll(array.operands());
            }
            module.remove(Set.of(symbol.global()));
        }
        return elements;
    }
}
