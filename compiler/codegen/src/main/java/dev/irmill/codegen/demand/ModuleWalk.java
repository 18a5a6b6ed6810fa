package dev.irmill.codegen.demand;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.schema.ConventionNames;
import dev.irmill.opt.machine.Features;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds all that a module asks for, and looks each demand up. A function that is only declared asks for nothing until
 * it is called, and then only for how its arguments are passed.
 */
final class ModuleWalk {
    private record Objection(String construct, String advice) {}

    private final IrModule module;
    private final DemandTable table;
    private final Refusals refusals;

    // Modules repeat a few sets, kinds and types very often, so each is looked up once.
    private final IdentityHashMap<AttributeSet, List<Objection>> ofSets = new IdentityHashMap<>();
    private final Set<String> acceptedAttachments = new HashSet<>();
    private final Map<Type, List<Objection>> ofTypes = new HashMap<>();
    private boolean hasRefusedSpace;

    private @Nullable Global place;

    ModuleWalk(IrModule module, DemandTable table, Refusals refusals) {
        this.module = module;
        this.table = table;
        this.refusals = refusals;
    }

    void run() {
        for (Type type : module.types().made()) {
            hasRefusedSpace |= type.isPointer() && !objectionsTo(type).isEmpty();
        }
        module.namedMetadata().forEach(this::namedMetadata);
        for (Global global : module.globals()) {
            place = global;
            if (!(global instanceof Function) || !global.isDeclaration()) {
                header(global);
            }
            if (global instanceof GlobalVariable variable) {
                variable(variable);
            } else if (global instanceof Function function && !function.isDeclaration()) {
                definition(function);
            }
        }
    }

    private void namedMetadata(String name, List<MetadataNode> nodes) {
        if (name.equals(IrModule.FLAGS)) {
            for (MetadataNode flag : nodes) {
                ask(Subject.MODULE_FLAG, Objects.requireNonNullElse(flag.textAt(1), ""), IrModule.valueOfFlag(flag));
            }
        } else if (nodes.stream().anyMatch(node -> !node.operands().isEmpty())) {
            ask(Subject.NAMED_METADATA, name, "");
        }
    }

    private void header(Global global) {
        attachments(global.metadata());
        type(global.symbol().type());
        type(global.valueType());
        property("partition", global.partition());
        property("section", global.section());
        if (global.dllStorage() != Global.DllStorage.NONE) {
            property(global.dllStorage().name().toLowerCase(Locale.ROOT), "");
        }
        if (global.threadLocal() != Global.ThreadLocalMode.NONE) {
            property("thread_local", "");
        }
        if (global instanceof Alias alias && alias.isIfunc()) {
            property("ifunc", "");
        }
    }

    private void variable(GlobalVariable variable) {
        report(objectionsTo(variable.attributes()));
        property("code_model", variable.codeModel());
        for (String keyword : variable.sanitizers()) {
            property(keyword, "");
        }
    }

    private void definition(Function function) {
        property("gc", function.garbageCollector());
        property("prefix", function.prefixData() == null ? null : "");
        property("prologue", function.prologueData() == null ? null : "");
        convention(function.callingConvention());
        report(objectionsTo(function.attributes().function()));
        passing(function.attributes());
        for (Argument argument : function.arguments()) {
            type(argument.type());
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                instruction(at);
            }
        }
    }

    private void instruction(Instruction at) {
        attachments(at.metadata());
        if (at.opcode().isCall()) {
            call(at);
        }
        if (hasRefusedSpace) {
            List<Objection> objections = objectionsTo(at.type());
            for (int i = 0; i < at.operandCount() && objections.isEmpty(); i++) {
                objections = objectionsTo(at.operand(i).type());
            }
            report(objections);
        }
    }

    private void call(Instruction call) {
        CallSite site = call.callSite();
        convention(site.callingConvention());
        report(objectionsTo(site.attributes().function()));
        Function callee = call.calledFunction();
        if (!passing(site.attributes()) && callee != null && callee.isDeclaration()) {
            passing(callee.attributes());
        }
        for (int i = 0; i < site.bundles().size() && call.intrinsic() != Intrinsic.ASSUME; i++) {
            ask(Subject.BUNDLE, site.bundles().get(i).tag(), "");
        }
    }

    /** The attributes of the result and the parameters. Returns whether any is refused. */
    private boolean passing(Attributes attributes) {
        boolean refused = report(objectionsTo(attributes.result()));
        for (int i = 0; i < attributes.parameters().size(); i++) {
            refused |= report(objectionsTo(attributes.parameter(i)));
        }
        return refused;
    }

    /** Every target has C's convention, if only for calls that it inlines. */
    private void convention(int number) {
        if (number != CallingConventions.C) {
            ask(Subject.CONVENTION, ConventionNames.spelling(number), "");
        }
    }

    private void attachments(Attachments attachments) {
        for (int i = 0; i < attachments.entries().size(); i++) {
            String kind = attachments.entries().get(i).kind();
            if (!acceptedAttachments.contains(kind) && !ask(Subject.ATTACHMENT, kind, "")) {
                acceptedAttachments.add(kind);
            }
        }
    }

    private void property(String keyword, @Nullable String value) {
        if (value != null) {
            ask(Subject.PROPERTY, keyword, value);
        }
    }

    private void type(Type type) {
        if (hasRefusedSpace) {
            report(objectionsTo(type));
        }
    }

    /** Pointers inside aggregates count once they are taken out. */
    private List<Objection> objectionsTo(Type type) {
        if (!(type.scalar() instanceof PointerType pointer) || pointer.addressSpace() == 0) {
            return List.of();
        }
        return ofTypes.computeIfAbsent(
                pointer, unused -> lookUp(Subject.ADDRESS_SPACE, Integer.toString(pointer.addressSpace()), ""));
    }

    private List<Objection> objectionsTo(AttributeSet set) {
        List<Objection> known = set.isEmpty() ? List.of() : ofSets.get(set);
        if (known != null) {
            return known;
        }
        List<Objection> found = new ArrayList<>(0);
        for (Attribute attribute : set.list()) {
            Subject subject = attribute.quoted() ? Subject.STRING_ATTRIBUTE : Subject.ATTRIBUTE;
            found.addAll(lookUp(subject, attribute.name(), attribute.argument()));
        }
        String features = set.string("target-features");
        if (features != null) {
            Features.parse(features).forEach((name, on) -> found.addAll(lookUp(Subject.FEATURE, name, on ? "+" : "-")));
        }
        ofSets.put(set, found);
        return found;
    }

    /** Returns whether the demand is refused. */
    private boolean ask(Subject subject, String name, String value) {
        return report(lookUp(subject, name, value));
    }

    private List<Objection> lookUp(Subject subject, String name, String value) {
        Demand demand = new Demand(subject, name, value, module);
        String advice = table.objectionTo(demand);
        return advice == null ? List.of() : List.of(new Objection(demand.describe(), advice));
    }

    private boolean report(List<Objection> objections) {
        for (int i = 0; i < objections.size(); i++) {
            refusals.add(objections.get(i).construct(), place, objections.get(i).advice());
        }
        return !objections.isEmpty();
    }
}
