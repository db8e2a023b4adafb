use demo::{Grid, Reset};
use std::io::Write;

#[cfg(feature = "arena")]
mod arena;

/// Each block is freed unread, and the next is likely to have its address.
#[inline(never)]
fn unread(length: usize) {
    for round in 0..2 {
        let mut grid = Grid(Vec::with_capacity(length));
        grid.0.resize(length, round + 7);
        std::hint::black_box(grid.0.len());
        grid.reset(round);
    }
}

#[inline(never)]
fn put(bytes: &mut [u8], letter: u8) {
    bytes.fill(letter);
}

/// Only the compiled part of std reads what `put` stores.
#[inline(never)]
fn through_std() {
    let mut bytes = vec![0; 40];
    let mut lines = vec![vec![0; 4]; 200];
    for letter in b'a'..=b'b' {
        put(&mut bytes, letter);
        std::io::stdout().write_all(&bytes).unwrap();
        put(&mut bytes, letter);
        println!("{}", String::from_utf8_lossy(&bytes));
        put(&mut bytes, letter);
        std::fs::write("/dev/null", &bytes).unwrap();
        put(&mut bytes, letter);
        bytes.reserve(bytes.capacity() * 2);
        bytes = std::thread::spawn(move || {
            println!("{bytes:?}");
            bytes
        })
        .join()
        .unwrap();
        lines.iter_mut().for_each(|line| put(line, letter));
        let slices: Vec<_> = lines.iter().map(|l| std::io::IoSlice::new(l)).collect();
        assert_eq!(std::io::stderr().write_vectored(&slices).unwrap(), 800);
    }
}

fn main() {
    let length = std::env::args().nth(1).unwrap().parse().unwrap();
    println!("{} {}", shout::shout!("sum"), demo::twice(length));
    println!("from_user: {}", cfg!(from_user));
    unread(length - 23);
    through_std();
}
