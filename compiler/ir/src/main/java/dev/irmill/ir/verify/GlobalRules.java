package dev.irmill.ir.verify;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Argument;
import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.schema.TypeRules;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Variables, aliases and the headers of functions. */
final class GlobalRules {
    private static final int SPIR_KERNEL = 76;

    private final ConstantRules constants;
    private final AttributeRules attributes;

    /** The aliases that are known to lead, in the end, to something else than an alias. */
    private final Set<Alias> grounded = new HashSet<>();

    GlobalRules(ConstantRules constants, AttributeRules attributes) {
        this.constants = constants;
        this.attributes = attributes;
    }

    void check(Global global) {
        checkLinkage(global);
        if (global instanceof Function function) {
            checkFunction(function);
        } else if (global instanceof GlobalVariable variable) {
            checkVariable(variable);
        } else {
            checkAlias((Alias) global);
        }
    }

    private static void checkLinkage(Global global) {
        Linkage linkage = global.linkage();
        if (global.isDeclaration()) {
            Require.that(
                    linkage == Linkage.EXTERNAL || linkage == Linkage.EXTERN_WEAK,
                    "a declaration must be external or extern_weak");
        } else {
            Require.that(linkage != Linkage.EXTERN_WEAK, "a definition cannot be extern_weak");
        }
        boolean elsewhere = global.isDeclaration() || linkage == Linkage.AVAILABLE_EXTERNALLY;
        Require.that(
                global.comdat() == null || (!elsewhere && linkage != Linkage.COMMON),
                "only a definition can be in a comdat");
        Require.that(
                !linkage.isLocal()
                        || (global.visibility() == Global.Visibility.DEFAULT
                                && global.dllStorage() == Global.DllStorage.NONE),
                "a private or internal global cannot have a visibility or a storage class");
        Require.that(
                global.dllStorage() != Global.DllStorage.DLLIMPORT || (elsewhere && !global.isDsoLocal()),
                "a dllimport global is defined elsewhere");
        Require.that(
                (linkage != Linkage.APPENDING && linkage != Linkage.COMMON) || global instanceof GlobalVariable,
                "only a variable can be appending or common");
    }

    private void checkVariable(GlobalVariable variable) {
        Type type = variable.valueType();
        Require.that(
                TypeRules.isStorable(type) && type.kind() != Type.Kind.X86_AMX,
                "a variable cannot be of type %s",
                type);
        Require.that(!holdsScalableVector(type), "a variable cannot hold a scalable vector");
        Require.that(
                variable.linkage() != Linkage.APPENDING || type instanceof ArrayType, "only an array can be appending");
        Constant initializer = variable.initializer();
        if (initializer != null) {
            Require.type(initializer, type, "the initializer");
            Require.that(type.isSized(), "%s has no size, so it cannot be defined", type);
            Require.that(
                    variable.linkage() != Linkage.COMMON || (initializer.isZero() && !variable.isConstant()),
                    "a common variable is zero and not constant");
            constants.check(initializer);
        }
        switch (variable.name()) {
            case "llvm.global_ctors", "llvm.global_dtors" -> checkFunctionList(variable);
            case "llvm.used", "llvm.compiler.used" -> checkUsedList(variable);
            default -> {}
        }
    }

    private static boolean holdsScalableVector(Type type) {
        if (!type.isScalable()) {
            return false;
        }
        Type inner = type;
        while (inner.isAggregate()) {
            inner = TypeRules.partsOf(inner).stream()
                    .filter(Type::isScalable)
                    .findFirst()
                    .orElseThrow();
        }
        return inner.isVector();
    }

    private static void checkFunctionList(GlobalVariable list) {
        Require.that(list.isDeclaration() || list.linkage() == Linkage.APPENDING, "this list must be appending");
        boolean fits = list.valueType() instanceof ArrayType array
                && array.element() instanceof StructType entry
                && entry.fields().size() == 3
                && entry.field(0).isInt(Integer.SIZE)
                && entry.field(1).isPointer()
                && entry.field(2).isPointer();
        Require.that(fits, "this list must be an array of { i32, ptr, ptr }");
    }

    private static void checkUsedList(GlobalVariable list) {
        Constant members = list.initializer();
        Require.that(members == null || list.linkage() == Linkage.APPENDING, "this list must be appending");
        Require.that(
                list.valueType() instanceof ArrayType array && array.element().isPointer(),
                "this list must be an array of pointers");
        if (members != null && list.valueType().elementCount() > 0) {
            Require.that(members instanceof ConstantAggregate, "this list must name globals");
            for (Constant member : members.operands()) {
                Require.that(member instanceof Symbol || member instanceof ConstantExpr, "this list must name globals");
            }
        }
    }

    private void checkAlias(Alias alias) {
        Require.that(alias.target().type().isPointer(), "an alias or ifunc must name an address");
        Require.that(!alias.valueType().isVoid(), "an alias or ifunc cannot be of type void");
        Require.type(alias.target(), alias.symbol().type(), "the target");
        constants.check(alias.target());
        if (alias.isIfunc()) {
            Require.that(alias.linkage() != Linkage.AVAILABLE_EXTERNALLY, "an ifunc cannot be available_externally");
        } else {
            Require.that(alias.metadata().isEmpty(), "an alias cannot have metadata");
            Require.that(
                    alias.target() instanceof Symbol || alias.target() instanceof ConstantExpr,
                    "an alias must name a global");
        }
        Set<Alias> path = new HashSet<>();
        Global at = alias;
        while (at instanceof Alias step && !grounded.contains(step)) {
            Require.that(path.add(step), "the aliases form a cycle");
            at = baseOf(step.target());
        }
        Require.that(at == null || !at.isDeclaration(), "an alias or ifunc must name a definition");
        grounded.addAll(path);
    }

    private static @Nullable Global baseOf(Constant address) {
        Constant at = address;
        while (at instanceof ConstantExpr expression) {
            at = expression.operand(0);
        }
        return at instanceof Symbol symbol && symbol.isBound() ? symbol.global() : null;
    }

    private void checkFunction(Function function) {
        FunctionType type = function.type();
        Attributes given = function.attributes();
        Require.that(
                given.parameters().size() <= type.parameters().size(),
                "the function has attributes for parameters that it lacks");
        attributes.check(given, type);
        Require.that(!function.has(Attr.BUILTIN), "builtin applies to calls only");
        Require.that(
                given.function().find("jumptable", false) == null
                        || function.unnamedAddress() == Global.UnnamedAddress.GLOBAL,
                "jumptable needs unnamed_addr");
        if (function.intrinsic() == Intrinsic.NONE) {
            checkOrdinarySignature(function);
        } else {
            IntrinsicRules.checkDeclaration(function);
        }
        int convention = function.callingConvention();
        if (convention == CallingConventions.AMDGPU_KERNEL || convention == SPIR_KERNEL) {
            Require.that(type.result().isVoid() && !type.isVarArgs(), "a kernel returns void and has fixed parameters");
        }
        Require.that(
                !function.isDeclaration() || function.personality() == null, "a declaration cannot have a personality");
        constants.check(function.personality());
        constants.check(function.prefixData());
        constants.check(function.prologueData());
        MetadataRules.checkAttachments(function);
    }

    private static void checkOrdinarySignature(Function function) {
        Type result = function.type().result();
        Require.that(isOrdinary(result), "only an intrinsic can return %s", result);
        Require.that(
                result.isVoid() || !function.attributes().parameter(0).has(Attr.SRET),
                "a function with sret returns void");
        for (Argument argument : function.arguments()) {
            Require.that(isOrdinary(argument.type()), "only an intrinsic can take %s", argument.type());
            Require.that(!argument.attributes().has(Attr.IMMARG), "immarg applies to intrinsics only");
        }
    }

    private static boolean isOrdinary(Type type) {
        return !CallRules.isOnlyForIntrinsics(type) && type.kind() != Type.Kind.X86_AMX;
    }
}
