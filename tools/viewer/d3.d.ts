// The parts of d3 that the page uses. It is undefined if CtxSan was built without it.

interface D3Scale {
  (value: number): number;
  domain(domain: number[]): D3Scale;
  range(range: number[]): D3Scale;
  nice(count?: number): D3Scale;
  ticks(count?: number): number[];
}

interface D3Node<Data> {
  data: Data;
  depth: number;
  value: number;
  children?: D3Node<Data>[];
  x0: number;
  x1: number;
  y0: number;
  y1: number;
  eachBefore(visit: (node: D3Node<Data>) => void): D3Node<Data>;
  descendants(): D3Node<Data>[];
}

interface D3Treemap {
  <Data>(root: D3Node<Data>): D3Node<Data>;
  size(size: [number, number]): D3Treemap;
  paddingInner(pixels: number): D3Treemap;
  paddingOuter(pixels: number): D3Treemap;
  paddingTop(pixels: (node: D3Node<unknown>) => number): D3Treemap;
  round(round: boolean): D3Treemap;
}

declare var d3:
  | {
      scaleLinear(): D3Scale;
      line(): (points: [number, number][]) => string;
      hierarchy<Data>(root: Data, children: (data: Data) => Data[]): D3Node<Data>;
      treemap(): D3Treemap;
    }
  | undefined;
