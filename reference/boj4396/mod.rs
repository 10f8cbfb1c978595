//! The built-in problem Baekjoon 4396, in which a program prints a Minesweeper board as the player
//! sees it.

#[cfg(test)]
mod tests;

use std::io::Read;

use super::error::InputError;
use super::generator::GeneratorArgs;
use super::grid::{Grid, MINE, square};
use super::lines::{LineReader, MAX_SOLVED_SIDE};
use super::shape::Shape;
use super::shrinking::{clearings, crops, fine_subgrids};

const MAX_SIDE: usize = 10;
const OPENED: u8 = b'x';

pub const USAGE: &str = "the arguments are SEED SIZE [MINE-SHAPE [MOVE-SHAPE [safe]]]";

/// One input: the mines of a board, and the cells that the player has opened.
#[derive(Clone)]
pub struct Position {
    mines: Grid,
    opened: Grid,
}

impl Position {
    /// Parses an input, and rejects anything that the statement does not allow.
    pub fn parse(input: &[u8]) -> Result<Self, InputError> {
        Self::read(LineReader::strict(input), MAX_SIDE)
    }

    fn read(mut lines: LineReader<impl Read>, max_side: usize) -> Result<Self, InputError> {
        let side = lines.count("a board size", max_side)?;
        let mines = Grid::read(&mut lines, side, MINE)?;
        let opened = Grid::read(&mut lines, side, OPENED)?;
        lines.finish()?;
        Ok(Self { mines, opened })
    }

    fn text(&self) -> String {
        let (mines, opened) = (self.mines.text(MINE), self.opened.text(OPENED));
        format!("{}\n{mines}{opened}", self.mines.side())
    }
}

pub fn solve(lines: LineReader<impl Read>) -> Result<String, InputError> {
    let Position { mines, opened } = Position::read(lines, MAX_SOLVED_SIDE)?;
    let side = mines.side();
    let exploded = square(side)
        .any(|(row, column)| mines.is_marked(row, column) && opened.is_marked(row, column));

    let mut picture = String::new();
    for row in 0..side {
        for column in 0..side {
            let cell = match (mines.is_marked(row, column), opened.is_marked(row, column)) {
                (true, _) if exploded => MINE,
                (false, true) => b'0' + mines_around(&mines, row, column),
                _ => b'.',
            };
            picture.push(char::from(cell));
        }
        picture.push('\n');
    }
    Ok(picture)
}

fn mines_around(mines: &Grid, row: usize, column: usize) -> u8 {
    let near = |index: usize| index.saturating_sub(1)..mines.side().min(index + 2);
    near(row)
        .flat_map(|row| near(column).map(move |column| u8::from(mines.is_marked(row, column))))
        .sum()
}

pub fn generate(args: GeneratorArgs) -> Result<String, String> {
    let mut rng = args.rng;
    let mut shape = |index: usize| match args.shapes.get(index) {
        Some(text) => Shape::parse(text),
        None => Ok(Shape::pick(&mut rng)),
    };
    let (mine_shape, move_shape) = (shape(0)?, shape(1)?);
    // Random moves nearly always hit a mine. Some inputs therefore avoid the mines, so that games
    // without an explosion are tested too.
    let avoid_mines = match args.shapes {
        [] | [_] => rng.chance(40),
        [_, _] => false,
        [_, _, last] if last == "safe" => true,
        _ => return Err("only `safe` may follow the two shapes".into()),
    };

    let side = args.size.min(MAX_SIDE);
    let mines = mine_shape.draw(side, &mut rng);
    let moves = move_shape.draw(side, &mut rng);
    let opened = Grid::from_fn(side, |row, column| {
        moves.is_marked(row, column) && !(avoid_mines && mines.is_marked(row, column))
    });
    Ok(Position { mines, opened }.text())
}

/// Lists smaller inputs: first smaller boards, then fewer moves, then fewer mines.
pub fn shrink(position: Position) -> impl Iterator<Item = String> {
    let Position { mines, opened } = position.clone();
    let side = mines.side();
    let (same_mines, same_moves) = (mines.clone(), opened.clone());

    let cropped = crops(side)
        .chain(fine_subgrids(side))
        .map(move |subgrid| Position {
            mines: subgrid.apply(&position.mines),
            opened: subgrid.apply(&position.opened),
        });
    let fewer_moves = clearings(opened).map(move |opened| Position {
        mines: same_mines.clone(),
        opened,
    });
    let fewer_mines = clearings(mines).map(move |mines| Position {
        mines,
        opened: same_moves.clone(),
    });
    let smaller = cropped.chain(fewer_moves).chain(fewer_mines);
    smaller.map(|position| position.text())
}
