//! Counts the pairs of equal words in two texts, as a diff begins by doing. Cloning a lazy iterator
//! copies none of its results, so the inner loop splits the text again for each word. The feature
//! `fixed` splits it once.

#[inline(never)]
fn equal_pairs(left: &str, right: &str) -> usize {
    let others = right.split_whitespace();
    #[cfg(feature = "fixed")]
    let others: Vec<_> = others.collect();
    let mut pairs = 0;
    for word in left.split_whitespace() {
        #[cfg(feature = "fixed")]
        let same = others.iter().filter(|other| **other == word).count();
        #[cfg(not(feature = "fixed"))]
        let same = others.clone().filter(|other| *other == word).count(); // The cause.
        pairs += same;
    }
    pairs
}

fn text(words: usize, step: usize) -> String {
    let word = |i| format!("{}{} ", "name_".repeat(i * step % 13), i % 10);
    (0..words).map(word).collect()
}

fn main() {
    let argument = std::env::args().nth(1);
    let words = argument.map_or(4000, |n| n.parse().expect("a number of words"));
    println!("{}", equal_pairs(&text(words, 7), &text(words, 11)));
}
