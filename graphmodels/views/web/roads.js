// Looking up what a network says of its links and nodes: street names, and other attributes.

/** Stands for the link of a move that follows none, or follows one that is not drawn. */
export const NO_LINK = -1;
