package dev.irmill.ir.text;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.schema.ReadLimits;
import dev.irmill.ir.upgrade.Upgrades;

/** Parses a module's text. The result is neither upgraded nor verified: {@code IrReader} does all three. */
public final class IrParser {
    private final Lexer lexer;
    private final IrModule module;
    private final Upgrades upgrades;
    private final Parsers parsers;
    private final BodyParser bodies;
    private final GlobalParser globals;
    private final SourceMap positions;
    private final StringBuilder inlineAsm = new StringBuilder();

    private IrParser(byte[] source, Upgrades upgrades, ReadLimits limits, Job job) {
        this.lexer = new Lexer(source, limits);
        this.module = upgrades.module();
        this.upgrades = upgrades;
        this.positions = new SourceMap(source);
        this.parsers = Parsers.of(lexer, module, limits, upgrades.expressions());
        this.bodies = new BodyParser(parsers, positions, job);
        this.globals = new GlobalParser(parsers, bodies);
    }

    /** Fills the upgrades' module, which is empty, and returns where its parts stand in the text. */
    public static SourceMap parse(byte[] source, Upgrades upgrades, ReadLimits limits, Job job) {
        IrParser parser = new IrParser(source, upgrades, limits, job);
        parser.lexer.advance();
        while (!parser.lexer.at(Token.END)) {
            int start = parser.lexer.start;
            try {
                parser.parseEntity(start);
            } catch (CompileException failure) {
                throw parser.lexer.located(start, failure);
            }
        }
        parser.finish();
        return parser.positions;
    }

    private void parseEntity(int start) {
        switch (lexer.token) {
            case GLOBAL -> positions.addGlobal(globals.parseVariableOrAlias(), start);
            case LOCAL -> parsers.types().parseDefinition();
            case COMDAT -> globals.parseComdat();
            case METADATA_NUMBER -> parsers.metadata().parseDefinition();
            case METADATA_NAME -> parsers.metadata().parseNamed();
            case SUMMARY -> skipSummaryEntry();
            case WORD -> parseStatement(start);
            default -> throw lexer.expected("a definition or a declaration");
        }
    }

    private void parseStatement(int start) {
        Word word = lexer.take(Token.WORD);
        switch (word.text) {
            case "define" -> positions.addGlobal(globals.parseDefinition(), start);
            case "declare" -> positions.addGlobal(globals.parseDeclaration(), start);
            case "attributes" -> parsers.attributes().parseGroup();
            case "source_filename" -> module.setSourceFileName(parseAssignedString());
            case "target" -> {
                if (lexer.accept("triple")) {
                    upgrades.setTriple(parseAssignedString());
                } else {
                    lexer.expect("datalayout");
                    upgrades.setLayout(parseAssignedString());
                }
            }
            case "module" -> {
                lexer.expect("asm");
                String line = lexer.takeString();
                inlineAsm
                        .append(line)
                        .append(line.endsWith("\n") || (line.isEmpty() && inlineAsm.isEmpty()) ? "" : "\n");
            }
            case "uselistorder" -> {
                parsers.values().parseTypedConstant();
                bodies.skipUseListOrder();
            }
            case "uselistorder_bb" -> {
                lexer.expect(Token.GLOBAL);
                lexer.expect(Token.COMMA);
                lexer.expect(Token.LOCAL);
                bodies.skipUseListOrder();
            }
            default -> throw lexer.error(start, "expected a definition or a declaration, found '" + word + "'");
        }
    }

    private String parseAssignedString() {
        lexer.expect(Token.EQUALS);
        return lexer.takeString();
    }

    /** ThinLTO's summary describes the module, and is no part of it. */
    private void skipSummaryEntry() {
        lexer.expect(Token.SUMMARY);
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.LABEL);
        int depth = 0;
        do {
            if (lexer.at(Token.END)) {
                throw lexer.expected("the rest of the summary entry");
            }
            depth += lexer.at(Token.OPEN_PAREN) ? 1 : 0;
            depth -= lexer.at(Token.CLOSE_PAREN) ? 1 : 0;
            lexer.advance();
        } while (depth > 0);
    }

    private void finish() {
        module.setInlineAsm(inlineAsm.toString());
        parsers.types().finish();
        parsers.locals().finish();
        parsers.metadata().finish();
        if (parsers.globals().finish()) {
            upgrades.noteUndeclaredIntrinsics();
        }
        if (!parsers.metadata().hasLocations()) {
            upgrades.noteNoLocations();
        }
        globals.finish();
        bodies.finish();
    }
}
