'use client';

export * from '../console/react.tsx';
