// Drawing shapes and text on a canvas. Points and sizes are in CSS pixels.

import { colours } from "./colours.js";

/** @import { Point } from "./geometry.js" */

/**
 * @typedef {object} ShapeStyle
 * @property {string} [fill]
 * @property {string} [stroke]
 * @property {number} [width] The width of the stroke.
 * @property {number[]} [dash]
 * @property {number} [alpha]
 */

/**
 * @typedef {object} TextStyle
 * @property {number} size
 * @property {string} [fill]
 * @property {boolean} [bold]
 * @property {CanvasTextAlign} [align]
 * @property {number} [maxWidth] Wider text is squeezed to this width.
 * @property {string} [halo] The colour of an outline round the letters.
 */

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */

const HALO_WIDTH = 3;

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot draw on a canvas");
  return context;
}

export class Pen {
  /**
   * Clear a canvas, and give it one pixel for each pixel of the device.
   * @param {HTMLCanvasElement} canvas
   * @param {{width: number, height: number}} size
   */
  constructor(canvas, { width, height }) {
    const deviceWidth = Math.round(width * devicePixelRatio);
    const deviceHeight = Math.round(height * devicePixelRatio);
    if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
      canvas.width = deviceWidth;
      canvas.height = deviceHeight;
    }
    this.context = contextOf(canvas);
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, width, height);
    this.context.textBaseline = "middle";
    this.context.lineCap = "round";
    this.context.lineJoin = "round";
  }

  /**
   * Fill and outline the shape that `trace` makes.
   * @param {(path: CanvasPath) => void} trace
   * @param {ShapeStyle} style
   */
  shape(trace, { fill, stroke, width = 1, dash = [], alpha = 1 }) {
    const { context } = this;
    context.beginPath();
    trace(context);
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {ShapeStyle} style
   */
  disc([x, y], radius, style) {
    this.shape((path) => path.arc(x, y, radius, 0, 2 * Math.PI), style);
  }

  /**
   * @param {Point} centre
   * @param {number} radius Half the length of a side.
   * @param {ShapeStyle} style
   */
  square([x, y], radius, style) {
    this.shape((path) => path.rect(x - radius, y - radius, 2 * radius, 2 * radius), style);
  }

  /**
   * @param {Rectangle} rectangle
   * @param {ShapeStyle} style
   */
  rectangle({ x, y, width, height }, style) {
    this.shape((path) => path.rect(x, y, width, height), style);
  }

  /**
   * Draw a polygon whose corners go clockwise from the top, and take turns among `radii`.
   * @param {Point} centre
   * @param {{corners: number, radii: number[]}} outline
   * @param {ShapeStyle} style
   */
  polygon([x, y], { corners, radii }, style) {
    this.shape((path) => {
      for (let corner = 0; corner < corners; corner++) {
        const angle = (2 * Math.PI * corner) / corners;
        const radius = radii[corner % radii.length];
        path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
      }
      path.closePath();
    }, style);
  }

  /**
   * Draw lines, each of which goes through two points or more.
   * @param {Point[][]} lines
   * @param {ShapeStyle} style
   */
  lines(lines, style) {
    this.shape((path) => {
      for (const line of lines) {
        path.moveTo(...line[0]);
        for (let index = 1; index < line.length; index++) path.lineTo(...line[index]);
      }
    }, style);
  }

  /**
   * @param {string} text
   * @param {Point} point
   * @param {TextStyle} style
   */
  text(text, [x, y], { size, fill = colours.ink, bold = false, align = "center", maxWidth, halo }) {
    const { context } = this;
    const weight = bold ? 600 : 400;
    context.font = `${weight} ${size}px system-ui, sans-serif`;
    context.textAlign = align;
    if (halo) {
      context.strokeStyle = halo;
      context.lineWidth = HALO_WIDTH;
      context.setLineDash([]);
      context.strokeText(text, x, y, maxWidth);
    }
    context.fillStyle = fill;
    context.fillText(text, x, y, maxWidth);
  }
}
