// Unpacks the data in a page: the length of the show's JSON, that JSON, and the bytes that it refers to.

export class Bundle {
  /** @param {string} base64 */
  static async unpack(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Bundle(await new Response(stream).arrayBuffer());
  }

  /** @param {ArrayBuffer} data */
  constructor(data) {
    const length = new DataView(data).getUint32(0, true);
    /** @type {unknown} */
    const show = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
    this.show = /** @type {Show} */ (show);
    this.rest = new Uint8Array(data, 4 + length);
  }

  /** @param {Bytes} bytes */
  bytes([offset, length]) {
    return this.rest.subarray(offset, offset + length);
  }
}
