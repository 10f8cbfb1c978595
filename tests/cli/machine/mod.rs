//! The machine's trouble is never a mark, and nothing that a program does is the machine's trouble.

mod disturbances;
mod faults;
mod limits;
mod own_doing;
mod seeded;
