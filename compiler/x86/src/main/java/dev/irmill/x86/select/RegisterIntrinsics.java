package dev.irmill.x86.select;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Registers;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the intrinsics on a frame's registers to inline assembly or to simpler intrinsics.
 *
 * <p>The buffer of {@code __builtin_setjmp} is clang's: the frame pointer, the address to go on at, the stack pointer
 * and the shadow stack's. The front end stores the first and the third.
 */
public final class RegisterIntrinsics {
    private static final String PRESERVED = "~{rbx},~{r12},~{r13},~{r14},~{r15}";

    private static final String SET_JUMP = """
            leaq 1f(%rip), %rax
            movq %rax, 8(%rdi)
            xorl %eax, %eax
            jmp 2f
            1: LANDING
            movl $$1, %eax
            2:""";

    private static final String LONG_JUMP = """
            movq (%rdi), %rbp
            movq 16(%rdi), %rsp
            jmpq *8(%rdi)""";

    /** Without a shadow stack, {@code rdsspq} leaves the zero. */
    private static final String READ_SHADOW_POINTER = """
            xorl %eax, %eax
            rdsspq %rax
            """;

    private static final String POP_SHADOW_STACK = READ_SHADOW_POINTER + """
            testq %rax, %rax
            je 4f
            movl $$1, %ecx
            3: cmpq 24(%rdi), %rax
            jae 4f
            incsspq %rcx
            addq $$8, %rax
            jmp 3b
            4:
            """;

    private final IrModule module;
    private final Types types;
    private final IrBuilder builder;
    private final boolean shadowStack;

    private RegisterIntrinsics(IrModule module) {
        this.module = module;
        this.types = module.types();
        this.builder = IrBuilder.exact(module);
        this.shadowStack = module.isFlagOn("cf-protection-return");
    }

    /** A call that names another register than the stack or frame pointer stays, to be refused. */
    public static void expand(IrModule module) {
        if (module.declares(IntrinsicTrait.ON_REGISTERS)) {
            RegisterIntrinsics intrinsics = new RegisterIntrinsics(module);
            module.definitions()
                    .forEach(function ->
                            function.callsOf(IntrinsicTrait.ON_REGISTERS).forEach(intrinsics::replace));
        }
    }

    private void replace(Instruction call) {
        builder.before(call);
        Value result = switch (call.intrinsic()) {
            case EH_SJLJ_SETJMP -> setJump(call);
            case EH_SJLJ_LONGJMP ->
                assemble(call, (shadowStack ? POP_SHADOW_STACK : "") + LONG_JUMP, "{rdi},~{memory}");
            case EH_UNWIND_INIT -> assemble(withFramePointer(call), "", PRESERVED + ",~{memory}");
            case EH_DWARF_CFA -> {
                Value place = builder.intrinsic(Intrinsic.ADDRESSOFRETURNADDRESS, List.of(types.ptr()), types.ptr());
                yield builder.gep(types.i8(), 0, builder.offset(place, Long.BYTES, 0), call.operand(0));
            }
            case WRITE_REGISTER -> write(call);
            default -> read(call);
        };
        if (result != null) {
            call.replaceWith(result);
        }
    }

    private Value setJump(Instruction call) {
        StringJoiner constraints = new StringJoiner(",", "={ax},={di},1,", "," + PRESERVED + ",~{memory},~{flags}");
        Stream.of("rcx", "rdx", "rsi", "r8", "r9", "r10", "r11").forEach(name -> constraints.add("~{" + name + "}"));
        IntStream.range(0, 16).forEach(number -> constraints.add("~{xmm" + number + "}"));
        IntStream.range(1, 8).forEach(number -> constraints.add("~{k" + number + "}"));
        String text = (shadowStack ? READ_SHADOW_POINTER + "movq %rax, 24(%rdi)\n" : "")
                + SET_JUMP.replace("LANDING", module.isFlagOn("cf-protection-branch") ? "endbr64" : "");
        Type results = types.struct(types.i32(), types.ptr());
        Instruction jump = assemble(withFramePointer(call), results, text, constraints.toString());
        AttributeSet twice = AttributeSet.EMPTY.with(Attr.RETURNS_TWICE);
        jump.setCallSite(jump.callSite().withAttributes(Attributes.EMPTY.withFunction(twice)));
        return builder.extractValue(jump, 0);
    }

    /** Assembly cannot clobber {@code rbp}, so the prologue saves that, and no value lives in it. */
    private static Instruction withFramePointer(Instruction call) {
        Attributes attributes = call.function().attributes();
        AttributeSet keeping = attributes.function().with(Attribute.string("frame-pointer", "all"));
        call.function().setAttributes(attributes.withFunction(keeping));
        return call;
    }

    private Instruction assemble(Instruction call, String text, String constraints) {
        return assemble(call, types.voidType(), text, constraints);
    }

    private Instruction assemble(Instruction call, Type result, String text, String constraints) {
        InlineAsm assembly = new InlineAsm(types.ptr(), text, constraints, Set.of(InlineAsm.Option.SIDEEFFECT));
        FunctionType type = types.function(result, call.callSite().type().parameters(), false);
        List<Value> arguments =
                IntStream.range(0, call.argumentCount()).mapToObj(call::operand).toList();
        return builder.insert(Instructions.call(CallSite.of(type), assembly, arguments));
    }

    private static int registerOf(Instruction call) {
        String name = call.operand(0) instanceof MetadataValue value && value.metadata() instanceof MetadataNode node
                ? node.textAt(0)
                : null;
        return name == null ? -1 : Registers.named(name);
    }

    private @Nullable Value read(Instruction call) {
        List<Type> pointer = List.of(types.ptr());
        Value address = switch (registerOf(call)) {
            case Registers.RSP -> builder.intrinsic(Intrinsic.STACKSAVE, pointer, types.ptr());
            case Registers.RBP ->
                builder.intrinsic(
                        Intrinsic.FRAMEADDRESS,
                        pointer,
                        types.ptr(),
                        types.i32().zero());
            default -> null;
        };
        return address == null ? null : builder.cast(Opcode.PTRTOINT, address, call.type());
    }

    private @Nullable Value write(Instruction call) {
        if (registerOf(call) != Registers.RSP) {
            return null;
        }
        Value address = builder.cast(Opcode.INTTOPTR, call.operand(1), types.ptr());
        return builder.intrinsic(Intrinsic.STACKRESTORE, List.of(types.ptr()), types.voidType(), address);
    }
}
