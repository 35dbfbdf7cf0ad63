//! The rewrites of `propagate`.

crate::rewrites! { pub ALL:
    pub KNOWN_TEST "known-test" ConstantEvaluation "A comparison that can have only one outcome is that outcome.";
    pub KNOWN_WAY "known-way" ConstantEvaluation "A branch that can take only one way gets a constant selector.";
    pub KNOWN_PHI "known-phi" ConstantEvaluation "A loop's Phi that no round changes is the constant that enters it.";
    pub KNOWN_CHOICE "known-choice" Algebraic "Behind a branch on its selector, a Mux is one of its choices.";
    pub TEST_OF_CHOICE "test-of-choice" Algebraic "A comparison that tells the choices of a Mux apart is its selector.";
    pub NO_OVERFLOW "no-overflow" Algebraic "Checked arithmetic that cannot overflow is plain arithmetic.";
    pub KNOWN_EXTREME "known-extreme" Algebraic "A minimum or maximum of values whose order is known is one of them.";
    pub DEAD_CASE "dead-case" IfSimplification "The ways of a Switch that its selector cannot take are removed.";
    pub TESTED_VALUE "tested-value" ConstantEvaluation "Behind a test for equality, a value is that constant.";
    pub PHI_OF_EQUALS "phi-of-equals" Phi "A Phi of a value, and of constants where it equals those, is that value.";
}
