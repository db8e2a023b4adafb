pub trait Reset {
    fn reset(&mut self, value: u64);
}

pub struct Grid(pub Vec<u64>);

impl Reset for Grid {
    #[inline(never)]
    fn reset(&mut self, value: u64) {
        self.0.fill(value);
    }
}

/// ```
/// assert_eq!(demo::twice(3), 6);
/// ```
#[inline(never)]
pub fn twice(length: usize) -> u64 {
    let mut grid = Grid(vec![0; std::hint::black_box(length)]);
    grid.reset(1);
    grid.reset(2);
    grid.0.iter().sum()
}

#[test]
fn sums() {
    assert_eq!(twice(50), 100);
}
