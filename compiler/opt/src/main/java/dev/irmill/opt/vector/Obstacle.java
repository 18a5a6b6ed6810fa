package dev.irmill.opt.vector;

/** Why a loop stays scalar. Each is a remark, under the name that LLVM has for it where it has one. */
enum Obstacle {
    DISABLED("MissedExplicitlyDisabled", "a pragma turns it off"),
    SHAPE("CFGNotUnderstood", "it has a switch, several exits, or no test at its end"),
    CALL("CantVectorizeCall", "it has a call, or an access that is volatile or atomic"),
    COUNT("CantComputeNumberOfIterations", "its trip count is not known when it starts"),
    CARRIED("NonReductionValueUsedOutsideLoop", "it carries a value that is neither a counter nor a reduction"),
    ORDERED("CantReorderFPOps", "it would reorder floating-point operations, which their flags do not allow"),
    OPERATION("CantVectorizeInstruction", "it has an operation or a type that vectors lack"),
    CONDITIONAL("NoCFGForSelect", "it may only sometimes run something that is not safe to run always"),
    SCATTERED(
            "CantIdentifyArrayBounds",
            "it writes memory, or reads what it may write, at places that are not evenly spaced"),
    DEPENDENCE("UnsafeDep", "an iteration depends on the one before through memory"),
    CHECKS("CantReorderMemOps", "too many arrays may overlap to test them all"),
    SIZE("CantVersionLoopWithOptForSize", "it would need tests or a remainder, and the function asks for small code"),
    COST("VectorizationNotBeneficial", "vectors would not be faster");

    final String remark;
    final String reason;

    Obstacle(String remark, String reason) {
        this.remark = remark;
        this.reason = reason;
    }
}
