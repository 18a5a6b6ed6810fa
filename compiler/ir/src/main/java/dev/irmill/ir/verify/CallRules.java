package dev.irmill.ir.verify;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.AttributeKind;
import dev.irmill.ir.schema.ConventionNames;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Calls: their arguments, attributes and bundles, and what intrinsics and inline assembly ask of them. */
final class CallRules {
    private static final Set<String> BUNDLES_AT_MOST_ONCE = Set.of(
            "deopt",
            "gc-transition",
            "funclet",
            "cfguardtarget",
            "ptrauth",
            "kcfi",
            "preallocated",
            "gc-live",
            "convergencectrl");

    private final AttributeRules attributes;
    private final IntrinsicRules intrinsics = new IntrinsicRules();
    private final Set<CallSite> checked = Collections.newSetFromMap(new IdentityHashMap<>());

    CallRules(AttributeRules attributes) {
        this.attributes = attributes;
    }

    void check(Instruction call) {
        CallSite site = call.callSite();
        FunctionType type = site.type();
        if (checked.add(site)) {
            checkSite(site);
        }
        Value callee = call.callee();
        Require.that(callee.type().isPointer(), "the callee must be a pointer");
        Require.type(call, type.result(), "the result");
        checkArguments(call, site);
        Function function = callee instanceof Symbol symbol ? symbol.asFunction() : null;
        if (function != null && function.intrinsic() != Intrinsic.NONE) {
            Require.that(function.type() == type, "%s is called with another signature than its own", callee);
            intrinsics.checkCall(call, function);
        } else {
            checkOrdinary(call, site);
        }
        if (callee instanceof InlineAsm asm) {
            AsmRules.check(call, asm);
        }
        if (call.has(Flags.MUST_TAIL)) {
            checkMustTail(call);
        }
    }

    private void checkSite(CallSite site) {
        attributes.check(site.attributes(), site.type());
        Set<String> tags = new HashSet<>();
        for (CallSite.Bundle bundle : site.bundles()) {
            String tag = bundle.tag();
            Require.that(
                    tags.add(tag) || !BUNDLES_AT_MOST_ONCE.contains(tag), "a call has at most one \"%s\" bundle", tag);
        }
    }

    private void checkArguments(Instruction call, CallSite site) {
        List<Type> parameters = site.type().parameters();
        int count = call.argumentCount();
        if (count != parameters.size()
                && (count < parameters.size() || !site.type().isVarArgs())) {
            throw CompileException.invalid(count + " arguments are passed to a function of type " + site.type());
        }
        Require.that(
                site.attributes().parameters().size() <= count, "the call has attributes for arguments that it lacks");
        for (int i = 0; i < parameters.size(); i++) {
            Require.type(call.operand(i), parameters.get(i), "an argument");
        }
        for (int i = parameters.size(); i < count; i++) {
            AttributeSet set = site.attributes().parameter(i);
            attributes.check(set, AttributeKind.Place.PARAMETER, call.operand(i).type());
            Require.that(
                    !set.has(Attr.SRET) || call.intrinsic() != Intrinsic.NONE, "a variable argument cannot be sret");
        }
    }

    private static void checkOrdinary(Instruction call, CallSite site) {
        Require.that(!isOnlyForIntrinsics(call.type()), "only an intrinsic can return %s", call.type());
        for (int i = call.argumentCount() - 1; i >= 0; i--) {
            Type type = call.operand(i).type();
            Require.that(!isOnlyForIntrinsics(type), "only an intrinsic can take %s", type);
        }
        Require.that(!call.is(Opcode.CALL_BR) || call.callee() instanceof InlineAsm, "callbr calls inline assembly");
        if (site.attributes().function().has(Attr.SPECULATABLE)) {
            Function callee = call.calledFunction();
            Require.that(
                    callee != null && callee.has(Attr.SPECULATABLE), "a call is speculatable only if its callee is");
        }
    }

    static boolean isOnlyForIntrinsics(Type type) {
        return type.kind() == Type.Kind.TOKEN || type.kind() == Type.Kind.METADATA;
    }

    private static void checkMustTail(Instruction call) {
        Function caller = call.function();
        Instruction next = call.next();
        Value result = call;
        if (next != null && next.is(Opcode.BITCAST) && next.operand(0) == call) {
            result = next;
            next = next.next();
        }
        boolean returned = next != null
                && next.is(Opcode.RET)
                && (next.operandCount() == 0
                        || next.operand(0) == result
                        || (next.operand(0) instanceof Constant constant && constant.isUndefOrPoison()));
        Require.that(returned, "a musttail call must be followed by the return of its result");
        CallSite site = call.callSite();
        Require.that(
                site.callingConvention() == caller.callingConvention()
                        && site.type().isVarArgs() == caller.type().isVarArgs(),
                "a musttail call must have its caller's calling convention");
        boolean anyParameters =
                ConventionNames.spelling(site.callingConvention()).endsWith("tailcc");
        Require.that(
                anyParameters || call.intrinsic() != Intrinsic.NONE || site.type() == caller.type(),
                "a musttail call must have its caller's signature");
    }
}
