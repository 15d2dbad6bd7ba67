/** @type {(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings) => CanvasRenderingContext2D} */
export const contextOf = (canvas, settings) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));

/**
 * The context of a new canvas, which is on no page.
 * @type {(width: number, height: number, settings?: CanvasRenderingContext2DSettings) => CanvasRenderingContext2D}
 */
export const blankContext = (width, height, settings) =>
  contextOf(Object.assign(document.createElement("canvas"), { width, height }), settings);
