//! What upgrading old IR needs.
