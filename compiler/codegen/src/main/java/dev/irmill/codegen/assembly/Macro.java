package dev.irmill.codegen.assembly;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A macro's parameters and body. */
record Macro(List<Parameter> parameters, List<Statement> body) {
    record Parameter(String name, String fallback, boolean required, boolean takesRest) {}

    /** Reads the parameters of a {@code .macro} directive. */
    static Macro define(Scanner in, MacroSyntax syntax, List<Statement> body) {
        List<Parameter> parameters = new ArrayList<>();
        in.accept(",");
        while (!in.atEnd()) {
            String name = in.name();
            String qualifier = in.accept(":") ? in.keyword() : "";
            if (!qualifier.isEmpty() && !qualifier.equals("req") && !qualifier.equals("vararg")) {
                throw in.error("expected 'req' or 'vararg'");
            }
            String fallback = in.accept("=") ? syntax.argument(in) : "";
            parameters.add(new Parameter(name, fallback, qualifier.equals("req"), qualifier.equals("vararg")));
            in.accept(",");
        }
        return new Macro(parameters, body);
    }

    /** Reads the arguments of a call, and returns each parameter's value. */
    Map<String, String> bind(Scanner in, MacroSyntax syntax) {
        Map<String, Parameter> byName = new HashMap<>();
        parameters.forEach(parameter -> byName.put(parameter.name(), parameter));
        Map<String, String> values = new HashMap<>();
        for (int next = 0; !in.atEnd(); in.accept(",")) {
            int start = in.position();
            Parameter parameter = byName.get(in.word());
            if (parameter == null || in.accept("==") || !in.accept("=")) {
                in.reset(start);
                if (next == parameters.size()) {
                    throw in.error("the macro takes no more arguments");
                }
                parameter = parameters.get(next++);
            }
            values.put(parameter.name(), parameter.takesRest() ? in.rest() : syntax.argument(in));
        }
        for (Parameter parameter : parameters) {
            if (values.getOrDefault(parameter.name(), "").isEmpty()) {
                if (parameter.required()) {
                    throw in.error("the macro needs the argument '" + parameter.name() + "'");
                }
                values.put(parameter.name(), parameter.fallback());
            }
        }
        return values;
    }
}
