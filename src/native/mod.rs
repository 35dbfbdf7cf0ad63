//! Running a program on the machine, and counting what it executes.
