package dev.irmill.codegen.assembly;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.object.Elf;
import dev.irmill.codegen.object.Relocation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where statements put what they make: at the end of the current subsection. */
public final class Output {
    /** A relocation that the text asks for by name. */
    record Request(Expression field, Relocation kind, Expression value, Statement place) {}

    final List<Request> requests = new ArrayList<>();
    final SymbolTable symbols = new SymbolTable();
    final Limits limits;

    /** The statement that is being carried out. */
    Statement place = new Statement(".text", "assembly", 1, 1);

    Subsection current;

    private final Evaluator evaluator;

    /** Those with fragments that are not settled. */
    private final Set<Subsection> grown = new LinkedHashSet<>();

    Output(Subsection first, Limits limits) {
        this.limits = limits;
        current = first;
        evaluator = new Evaluator(limits, false);
    }

    public void emit(Encoding encoding) {
        data().add(encoding, place);
    }

    /** Emits the short form of a branch if it will reach, and else the long one. Each has one fixup. */
    public void emitBranch(Encoding shortForm, Encoding longForm) {
        add(new Fragment.Branch(current, place, shortForm, longForm));
    }

    /** The name of the register that a symbol has been set to; null if it is no such symbol. */
    public @Nullable String registerNamed(String name) {
        AssemblySymbol symbol = symbols.find(name);
        return symbol != null && symbol.value instanceof Expression.Register register ? register.name() : null;
    }

    /** A literal if the value is known by now, and else the expression itself. */
    public Expression simplify(Expression expression) {
        if (expression instanceof Expression.Literal) {
            return expression;
        }
        Evaluator.Sum sum = evaluator.attempt(expression, place);
        return sum != null && sum.isConstant() ? new Expression.Literal(sum.addend()) : expression;
    }

    ByteSink bytes() {
        return data().bytes;
    }

    <F extends Fragment> F add(F fragment) {
        current.fragments.add(fragment);
        grown.add(current);
        return fragment;
    }

    private Fragment.Data data() {
        List<Fragment> all = current.fragments;
        if (all.size() > current.settled && all.get(all.size() - 1) instanceof Fragment.Data last) {
            return last;
        }
        return add(new Fragment.Data(current, place));
    }

    AssemblySymbol define(AssemblySymbol label) {
        Fragment.Data data = data();
        label.fragment = data;
        label.offset = data.bytes.size();
        return label;
    }

    /** A label without a name, at the current position. */
    public AssemblySymbol here() {
        return define(symbols.fresh(place));
    }

    /** Without a pattern, code is padded with no-operations and data with zeros. */
    void align(long multiple, long most, byte @Nullable [] pattern) {
        boolean code = (current.section.flags() & Elf.SHF_EXECINSTR) != 0;
        if (multiple > current.alignment && !current.startsSection && !current.takesNoRoom()) {
            limits.output(multiple, place); // It may take that much padding to put the subsection itself in place.
        }
        current.alignment = Math.max(current.alignment, multiple);
        add(new Fragment.Alignment(current, place, multiple, most, pattern != null || code ? pattern : new byte[1]));
    }

    void settle() {
        Relaxation.settle(grown, limits);
        grown.clear();
    }
}
