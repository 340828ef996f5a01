// Shows the game's screen at any tick. film.py says how it is kept.

class ScreenView {
  frames = new Series();
  reels = new Series();

  constructor(film, canvas) {
    this.canvas = canvas;
    canvas.hidden = !film;
    this.palettes = film?.palettes.map(bytesOf);
    film?.frames.forEach(([tick, palette, x, y], number) => this.frames.add(tick, { number, palette, x, y }));
    for (const [first, width, height, data] of film?.reels ?? []) {
      this.reels.add(first, { first, width, height, data });
    }
  }

  async draw(tick) {
    const frame = this.frames.at(tick);
    if (!frame || frame === this.wanted) return;
    this.wanted = frame;
    const reel = this.reels.at(frame.number);
    if (reel !== this.reel) [this.reel, this.unpacked] = [reel, this.unpack(reel)];
    const all = await this.unpacked;
    if (frame !== this.wanted) return;
    const { first, width, height } = reel;
    const picture = new ImageData(width, height);
    const [palette, start] = [this.palettes[frame.palette], (frame.number - first) * width * height];
    picture.data.fill(255);
    for (let at = 0; at < width * height; at++) {
      for (let part = 0; part < 3; part++) picture.data[4 * at + part] = palette[3 * all[start + at] + part];
    }
    Object.assign(this.canvas, { width, height });
    this.canvas.getContext("2d").putImageData(picture, 0, 0);
  }

  /** All of a reel's frames, end to end. */
  async unpack({ first, width, height, data }) {
    const all = new Uint8Array(await inflated(data, "deflate").arrayBuffer());
    const size = width * height;
    const wrap = (at, length) => ((at % length) + length) % length;
    for (let start = size; start < all.length; start += size) {
      const { x, y } = this.frames.values[first + start / size];
      const shift = wrap(-x, width);
      for (let row = 0; row < height; row++) {
        const [to, from] = [start + row * width, start - size + wrap(row - y, height) * width];
        for (let column = 0; column < width; column++) all[to + column] += all[from + ((column + shift) % width)];
      }
    }
    return all;
  }
}
