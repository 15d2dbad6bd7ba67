/**
 * The visitor's language. This is English, which needs no messages. For any other, the server sends
 * that language's catalogue in place of this file.
 * @type {{language: string, direction: string, messages: Record<string, any>}}
 */
export const catalogue = { language: "en", direction: "ltr", messages: {} };
