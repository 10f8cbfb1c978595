//! A machine fault never becomes a student's verdict, and a program cannot fake a machine fault.

mod fault_injection;
mod faults;
mod imitated_faults;
mod limits;
mod seeded;
mod setter_commands;
